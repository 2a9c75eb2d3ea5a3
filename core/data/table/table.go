// Package table reads delimited text, workbooks, Parquet and npy files as people save them,
// and hands out its columns as text, dates or numbers.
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
	Sheet      string // of a workbook; the default is the first that is visible
	Table      int    // which of several tables, from 1; 0 is the first, with a warning

	RowLabels, ColumnLabels string // for an npy matrix: files with a label on each line

	Heading string // a name that the header should hold, which tells it from a title when all cells are text
}

func (o Options) check() error {
	if o.DateFormat != "" && !slices.Contains(dateOrders, dateOrder(o.DateFormat)) {
		return risk.OptionErrorf("date_format", `%q is not "dmy", "mdy" or "ymd"`, o.DateFormat)
	}
	if o.Decimal != "" && o.Decimal != "." && o.Decimal != "," {
		return risk.OptionErrorf("decimal", `%q is not "." or ","`, o.Decimal)
	}
	if o.Table < 0 {
		return risk.OptionErrorf("table", "tables are numbered from 1")
	}
	return nil
}

// Table is a header and one or more rows, each with a cell for every column. Rows stay as the file's own text
// until a column is asked for, and nothing that a method returns keeps that text alive.
type Table struct {
	Path     string
	Format   Format
	Sheet    string   // of a workbook
	Number   int      // among the tables of the text or sheet, from 1
	Inputs   []Input  // the file, and any files of labels
	Header   []string // a column may have no name
	Upper    []string // the level above Header, if the header has two; otherwise nil
	Warnings []string // about what was left out or assumed

	// The settings that the columns read so far have followed, if those are not ISO dates and a decimal point.
	DateFormat, Decimal string

	options    Options
	delimiter  delimiter
	headerLine int
	rows       []record
	typed      []typedColumn         // the cells of a binary format
	coded      map[int]Coded[string] // of a shared table, by column, while its rows stay as they were opened
}

func (t *Table) warnf(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}

// Separator returns what separates the cells of a text file, and nothing for the other formats.
func (t *Table) Separator() string {
	if t.Format != Text {
		return ""
	}
	return string(rune(t.delimiter))
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// HeaderPlace returns where the header is, as its author would look it up.
func (t *Table) HeaderPlace() string {
	if t.typed != nil {
		return "header"
	}
	return t.place(t.headerLine)
}

// Place returns where a row starts, such as "line 7".
func (t *Table) Place(row int) string { return t.place(t.rows[row].line) }

func (t *Table) place(line int) string {
	if t.Format == Text {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprint("row ", line)
}

// Reorder makes row order[i] the new row i.
func (t *Table) Reorder(order []int) {
	if slices.IsSorted(order) {
		return
	}
	rows := make([]record, len(order))
	for i, row := range order {
		rows[i] = t.rows[row]
	}
	t.rows, t.coded = rows, nil
}

// Keep leaves only the rows of which keep is true, which is given each row's index as it was.
func (t *Table) Keep(keep func(row int) bool) {
	kept := make([]record, 0, len(t.rows))
	for row, r := range t.rows {
		if keep(row) {
			kept = append(kept, r)
		}
	}
	t.rows, t.coded = kept, nil
}

// Text returns a column's cells, without quotes and surrounding space.
func (t *Table) Text(column int) []string { return t.CodedText(column).Rows() }

// CodedText is Text with each distinct cell held once.
func (t *Table) CodedText(column int) Coded[string] {
	cells := t.codedCells(column)
	for i, cell := range cells.Values {
		cells.Values[i] = strings.Clone(cell)
	}
	return cells
}

// codedCells returns a column's cells as parts of the file's text. The caller may change the values, but not the codes.
func (t *Table) codedCells(column int) Coded[string] {
	const manyDates = 10_000 // all of which differ, unless the table is long
	if known, ok := t.coded[column]; ok {
		return Coded[string]{slices.Clone(known.Values), known.Codes}
	}
	cells := Coder[string]{Values: make([]string, 0, min(len(t.rows), manyDates))}
	codes := make([]int32, len(t.rows))
	for row := range codes {
		codes[row] = cells.Code(t.cell(row, column))
	}
	if t.coded != nil {
		t.coded[column] = Coded[string]{slices.Clone(cells.Values), codes}
	}
	return Coded[string]{cells.Values, codes}
}

func (t *Table) cell(row, column int) string {
	if t.typed != nil {
		return t.typed[column].cell(t.rows[row].line - 1)
	}
	cell, rest := "", t.rows[row].text
	for range column + 1 {
		cell, rest, _ = t.delimiter.cut(rest)
	}
	return clean(cell)
}

// Cells returns a row's cells. Empty ones at its end may be left off.
func (t *Table) Cells(row int) []string {
	if t.typed == nil {
		return t.delimiter.cells(t.rows[row].text)
	}
	cells := make([]string, len(t.typed))
	for column := range cells {
		cells[column] = t.cell(row, column)
	}
	return cells
}

// cellErrorf returns an error that starts with the place of a cell.
func (t *Table) cellErrorf(row, column int, format string, args ...any) error {
	name := cmp.Or(t.Header[column], fmt.Sprint(column+1))
	return fmt.Errorf("%s, %s, column %s: %w", t.Path, t.Place(row), name, fmt.Errorf(format, args...))
}
