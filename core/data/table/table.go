// Package table reads delimited text as people save it, and hands out its columns as text, dates or numbers.
//
// It finds the delimiter, the header and the end of the data, and knows nothing of what the columns mean. It never
// guesses between two readings of a value: the error is then a [risk.SettingError] that names the option to set.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/risk"
)

// Options resolve what a file leaves ambiguous. All are optional.
type Options struct {
	Encoding   string // a WHATWG label, such as "gbk"
	DateFormat string // "dmy", "mdy" or "ymd"
	Decimal    string // "." or ","
	Heading    string // a name that the header should hold, which tells it from a title when all cells are text
}

func (o Options) check() error {
	if o.DateFormat != "" && !slices.Contains(dateOrders, dateOrder(o.DateFormat)) {
		return risk.OptionErrorf("date_format", `%q is not "dmy", "mdy" or "ymd"`, o.DateFormat)
	}
	if o.Decimal != "" && o.Decimal != "." && o.Decimal != "," {
		return risk.OptionErrorf("decimal", `%q is not "." or ","`, o.Decimal)
	}
	return nil
}

// Table is a header and one or more rows, each with a cell for every column. Rows stay as the file's own text
// until a column is asked for, and nothing that a method returns keeps that text alive.
type Table struct {
	Path     string
	Header   []string // a column may have no name
	Warnings []string // about lines that looked like data and were left out

	options    Options
	delimiter  delimiter
	headerLine int
	rows       []record
}

// Open reads the file at path, which may be gzipped.
func Open(path string, options Options) (*Table, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	text, err := readText(path, options.Encoding)
	if err != nil {
		return nil, err
	}
	return parse(path, text, options)
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// HeaderLine returns the line of the file that holds the header, counting from 1.
func (t *Table) HeaderLine() int { return t.headerLine }

// Line returns the line of the file on which a row starts.
func (t *Table) Line(row int) int { return t.rows[row].line }

// Reorder makes row order[i] the new row i.
func (t *Table) Reorder(order []int) {
	rows := make([]record, len(order))
	for i, row := range order {
		rows[i] = t.rows[row]
	}
	t.rows = rows
}

// Text returns a column's cells, without quotes and surrounding space.
func (t *Table) Text(column int) []string {
	cells := make([]string, len(t.rows))
	copies := map[string]string{} // long tables repeat their keys
	for row := range cells {
		cell := t.cell(row, column)
		if _, ok := copies[cell]; !ok {
			own := strings.Clone(cell)
			copies[own] = own
		}
		cells[row] = copies[cell]
	}
	return cells
}

func (t *Table) cell(row, column int) string {
	cell, rest := "", t.rows[row].text
	for range column + 1 {
		cell, rest, _ = t.delimiter.cut(rest)
	}
	return clean(cell)
}

// cellErrorf returns an error that starts with the place of a cell.
func (t *Table) cellErrorf(row, column int, format string, args ...any) error {
	name := cmp.Or(t.Header[column], fmt.Sprint(column+1))
	return fmt.Errorf("%s, line %d, column %s: %w", t.Path, t.Line(row), name, fmt.Errorf(format, args...))
}
