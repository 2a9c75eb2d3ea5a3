package table

import (
	"fmt"
	"math"
	"strconv"
)

// typedColumn is a column of a binary format. It holds either numbers, with NaN for missing, or text.
type typedColumn struct {
	numbers []float64
	text    []string
}

func (c typedColumn) cell(row int) string {
	switch {
	case c.numbers == nil:
		return c.text[row]
	case math.IsNaN(c.numbers[row]):
		return ""
	}
	return strconv.FormatFloat(c.numbers[row], 'f', -1, 64)
}

// setTyped makes the table one of typed columns, whose records only number the rows.
func (t *Table) setTyped(rows int, columns []typedColumn) error {
	if rows == 0 || len(columns) < 2 {
		return fmt.Errorf("%s has no rows, or only one column", t.Path)
	}
	t.typed, t.rows = columns, make([]record, rows)
	for row := range t.rows {
		t.rows[row].line = row + 1
	}
	return nil
}

func (r *rowReader) readTyped(dst []float64, row int) error {
	at := r.rows[row].line - 1
	for column, slot := range r.slots {
		if slot < 0 {
			continue
		}
		var ok bool
		if c := &r.typed[column]; c.numbers != nil {
			dst[slot], ok = c.numbers[at], !math.IsInf(c.numbers[at], 0)
		} else {
			dst[slot], ok = r.readCell(c.text[at])
		}
		if !ok {
			return r.notNumber(row, column)
		}
		if isSentinel(dst[slot]) {
			dst[slot] = math.NaN()
		}
	}
	return nil
}
