package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// findDateColumn returns the column that is headed as the dates, or else the first if it holds dates, or else −1.
// Dates elsewhere, such as of listing, do not date a row.
func findDateColumn(file *table.Table) int {
	for column, name := range file.Header {
		if slices.Contains(dateHeadings, plainHeading(name)) && (!mayBeTicker(name) || file.IsDates(column)) {
			return column
		}
	}
	first := 0
	for first+1 < len(file.Header) && isFiller(file, first) {
		first++
	}
	if file.IsDates(first) {
		return first
	}
	return -1
}

// namedColumns returns all the columns of data but the keys. Each must have a name of its own.
func namedColumns(file *table.Table, keys ...int) ([]int, error) {
	var columns []int
	seen := make(map[string]int, len(file.Header))
	for column, name := range file.Header {
		if slices.Contains(keys, column) || isFiller(file, column) {
			continue
		}
		if name == "" {
			return nil, fmt.Errorf("%s, %s: column %d has values but no name; name it or remove it",
				file.Path, file.HeaderPlace(), column+1)
		}
		if earlier, ok := seen[name]; ok {
			return nil, fmt.Errorf("%s, %s: %q heads both column %d and column %d; rename or remove one",
				file.Path, file.HeaderPlace(), name, earlier+1, column+1)
		}
		seen[name] = column
		columns = append(columns, column)
	}
	return columns, nil
}

// findNamed returns the index of the heading that a setting names, if need be in another case.
func findNamed(path string, headings []string, setting, name string) (int, error) {
	at := slices.Index(headings, name)
	if at < 0 {
		at = slices.IndexFunc(headings, func(heading string) bool { return strings.EqualFold(heading, name) })
	}
	if at < 0 {
		return 0, risk.OptionErrorf(setting, "%s has no column %q; %s", path, name, near.Hint(name, headings))
	}
	return at, nil
}

// withoutText returns those of columns that hold numbers, and the others.
func withoutText(file *table.Table, columns []int, unit table.Unit) (numbers, text []int) {
	if unit == table.Flags && slices.ContainsFunc(columns[:min(len(columns), 8)], file.IsFlags) {
		return columns, nil
	}
	text = file.TextColumns(columns)
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return slices.Contains(text, column) }), text
}

// isFiller reports whether a column is an unnamed margin, or the row numbers that pandas and R write.
func isFiller(file *table.Table, column int) bool {
	if name := file.Header[column]; name != "" && !strings.HasPrefix(name, "Unnamed: ") {
		return false
	}
	cells := file.Text(column)
	if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		return true
	}
	return column == 0 && !file.IsDates(column) && !slices.ContainsFunc(cells, func(cell string) bool {
		_, err := strconv.ParseUint(cell, 10, 64)
		return err != nil
	})
}
