package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/risk"
)

// section is one of the tables of a file, from its header on.
type section struct {
	title   string
	records []record
}

// chooseSection returns the records of the wanted table, from its header on, given where the first header is.
func (t *Table) chooseSection(records []record, header int) ([]record, error) {
	sections := t.findSections(records, header)
	t.Number = cmp.Or(t.options.Table, 1)
	var titles []string
	for i, s := range sections {
		titles = append(titles, fmt.Sprintf("%d: %s", i+1, cmp.Or(s.title, fmt.Sprint("line ", s.records[0].line))))
	}
	list := strings.Join(titles, "; ")
	if t.Number > len(sections) {
		return nil, risk.OptionErrorf("table", "%s has no table %d, only %s", t.Path, t.Number, list)
	}
	if len(sections) > 1 && t.options.Table == 0 {
		t.warnf("%s has %d tables, and the first is read; set table for another (%s)", t.Path, len(sections), list)
	}
	return sections[t.Number-1].records, nil
}

// findSections splits records where a new title, or a blank line and other names, stand above a header and its rows.
// A header that is merely repeated, as in joined files and printed pages, starts no new table.
func (t *Table) findSections(records []record, header int) []section {
	sections := []section{{t.titleAbove(records, header), records[header:]}}
	for i := header + 2; i+1 < len(records); i++ {
		title := t.titleAbove(records, i)
		if title == "" && records[i].line == records[i-1].line+1 {
			continue
		}
		last := &sections[len(sections)-1]
		if (title == "" || title == last.title) && records[i].text == records[header].text || !t.startsTable(records[i:]) {
			continue
		}
		last.records = records[header:i]
		sections, header = append(sections, section{title, records[i:]}), i
	}
	return sections
}

func (t *Table) titleAbove(records []record, i int) string {
	if i == 0 {
		return ""
	}
	first, rest, _ := t.delimiter.cut(records[i-1].text)
	if !t.delimiter.isBlank(rest) || strings.HasPrefix(first, "#") || isValue(clean(first)) {
		return ""
	}
	return strings.Clone(clean(first))
}

// startsTable reports whether records start with a header, and go on with a row that a date or a year starts.
func (t *Table) startsTable(records []record) bool {
	names, row := t.delimiter.cells(records[0].text), t.delimiter.cells(records[1].text)
	return len(names) > 1 && len(row) > 1 && !isValue(names[0]) && (isDate(row[0]) || isYear(row[0])) &&
		!slices.ContainsFunc(names, func(name string) bool { return IsNumber(name) && !isDigits(name) })
}
