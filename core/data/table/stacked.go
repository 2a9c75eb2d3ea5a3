package table

import (
	"cmp"
	"slices"
	"strings"
)

// findStackedHeader recognises the header that pandas writes for two levels of columns, as yfinance has them:
//
//	Price,Close,Close
//	Ticker,AAPL,MSFT
//	Date,,
//
// It sets Header and Upper, and returns the index of the header's last record, or −1 if there is no such header.
func (t *Table) findStackedHeader(records []record) int {
	first := slices.IndexFunc(records[:min(len(records), sampled)], func(r record) bool {
		cell, _, _ := t.delimiter.cut(r.text)
		return isDate(clean(cell))
	})
	if first < 2 {
		return -1
	}
	top, dates := first-2, ""
	if index := t.delimiter.cells(records[first-1].text); len(index) == 1 && first > 2 {
		top, dates = first-3, index[0]
	}
	upper, lower := t.delimiter.cells(records[top].text), t.delimiter.cells(records[top+1].text)
	if len(upper) < 2 || len(lower) < len(upper) || !namesLevel(upper[0]) || !namesLevel(lower[0]) {
		return -1
	}
	t.Header, t.Upper = make([]string, len(lower)), make([]string, len(lower))
	t.Header[0] = strings.Clone(dates)
	upper = append(upper, make([]string, len(lower)-len(upper))...)
	for column := 1; column < len(lower); column++ {
		t.Header[column] = strings.Clone(lower[column])
		t.Upper[column] = cmp.Or(strings.Clone(upper[column]), t.Upper[column-1]) // workbooks merge equal cells
	}
	return first - 1
}

// namesLevel reports whether the first cell of a row is what stands before a level of headings.
func namesLevel(cell string) bool {
	return slices.Contains([]string{"", "price", "ticker", "attributes", "symbols", "field"}, strings.ToLower(cell))
}
