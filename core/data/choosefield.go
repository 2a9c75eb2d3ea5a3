package data

import (
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/risk"
)

// chooseColumn returns the one of columns that holds the wanted field.
func (f *fileReader) chooseColumn(want content, columns []int) (int, error) {
	if f.Column == "" && findHeading(pick(f.Header, columns), slices.Concat(want.fields...)) < 0 {
		columns, _ = withoutText(f.file, columns, want.unit)
	}
	at, err := f.chooseField(want, pick(f.Header, columns))
	if err != nil {
		return 0, err
	}
	return columns[at], nil
}

// chooseField returns the index of the field that is named, or evident, or alone. A choice among several is reported.
func (f *fileReader) chooseField(want content, fields []string) (int, error) {
	if f.Column != "" {
		return findNamed(f.file.Path, fields, "column", f.Column)
	}
	if len(fields) == 0 {
		return 0, fmt.Errorf("%s has no column of numbers", f.file.Path)
	}
	evident := fields
	for _, headings := range want.fields {
		if findHeading(fields, headings) >= 0 {
			evident = slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
				return !slices.Contains(headings, plainHeading(field))
			})
			break
		}
	}
	if len(evident) > 1 {
		return 0, risk.OptionErrorf("column", "%s has several fields for each date and asset; "+
			"set column to the one to read: %s", f.file.Path, strings.Join(evident, ", "))
	}
	if f.Column = evident[0]; len(fields) > 1 {
		advice := "set column for another"
		if slices.Contains(closeHeadings, plainHeading(f.Column)) {
			advice = "it must be adjusted for splits and dividends; " + advice
		}
		f.warnf("%s: the column %q is read; %s", f.Path, f.Column, advice)
	}
	return slices.Index(fields, f.Column), nil
}
