package data

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
)

// dateHeadings are the names that mark the column by which rows are dated, wherever it stands.
var dateHeadings = []string{
	"date", "datetime", "timestamp", "trade_date", "tradedate", "trade date", "as_of", "asof", "日期", "交易日期",
}

func (s Source) open(heading string) (*table.Table, error) {
	if s.Path == "" {
		return nil, errors.New("no file is named")
	}
	return table.Open(s.Path, table.Options{
		Encoding: s.Encoding, DateFormat: s.DateFormat, Decimal: s.Decimal, Heading: heading,
	})
}

// findDateColumn returns the column that is headed as the dates, or else the first if it holds dates, or else −1.
// Dates elsewhere, such as of listing, do not date a row.
func findDateColumn(file *table.Table) int {
	for column, name := range file.Header {
		// In capitals, DATE may be a ticker.
		if slices.Contains(dateHeadings, strings.ToLower(name)) && (name != "DATE" || file.IsDates(column)) {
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
			return nil, fmt.Errorf("%s, line %d: column %d has values but no name; name it or remove it",
				file.Path, file.HeaderLine(), column+1)
		}
		if earlier, ok := seen[name]; ok {
			return nil, fmt.Errorf("%s, line %d: %q heads both column %d and column %d; rename or remove one",
				file.Path, file.HeaderLine(), name, earlier+1, column+1)
		}
		seen[name] = column
		columns = append(columns, column)
	}
	return columns, nil
}

// withoutText leaves out columns such as names and remarks, with a warning.
func (p *Panel) withoutText(file *table.Table, columns []int) []int {
	text := file.TextColumns(columns)
	if len(text) > 0 {
		p.warnf("%s has %s of text (%s), left out", file.Path, counted(len(text), "column"), someOf(pick(file.Header, text)))
	}
	return slices.DeleteFunc(columns, func(column int) bool { return slices.Contains(text, column) })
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
