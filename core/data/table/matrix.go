package table

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Unit says what a percent sign does to a number.
type Unit int

// The units of a column of numbers.
const (
	Fractions Unit = iota // 0.25% is 0.0025
	Percents              // 0.25% is 0.25, like the cells without the sign
	Flags                 // true and yes are 1; false and no are 0
)

// TextColumns returns those of columns that hold words, rather than numbers with perhaps a slip among them.
func (t *Table) TextColumns(columns []int) []int {
	// A number near the top clears a column, which usually leaves none to be read in full.
	suspects := slices.Clone(columns)
	if t.typed != nil {
		suspects = slices.DeleteFunc(suspects, func(column int) bool { return t.typed[column].numbers != nil })
	}
	hasWord := make([]bool, len(t.Header))
	for row := range min(len(t.rows), sampled) {
		if len(suspects) == 0 {
			break
		}
		cells := t.Cells(row)
		suspects = slices.DeleteFunc(suspects, func(column int) bool {
			if column >= len(cells) || isMissing(cells[column]) {
				return false
			}
			hasWord[column] = hasWord[column] || !IsNumber(cells[column])
			return !hasWord[column]
		})
	}
	return slices.DeleteFunc(suspects, func(column int) bool { return !hasWord[column] || !t.isMostlyWords(column) })
}

func (t *Table) isMostlyWords(column int) bool {
	cells := t.codedCells(column)
	counts := make([]int, len(cells.Values))
	for _, code := range cells.Codes {
		counts[code]++
	}
	numbers, words := 0, 0
	for code, cell := range cells.Values {
		switch {
		case isMissing(cell):
		case IsNumber(cell):
			numbers += counts[code]
		default:
			words += counts[code]
		}
	}
	return words > 10*numbers
}

// Numbers returns the given columns, with NaN where a value is missing. Of several bad cells it reports the first.
func (t *Table) Numbers(ctx context.Context, columns []int, unit Unit) (kernel.Matrix, error) {
	values := kernel.NewMatrix(len(t.rows), len(columns))
	return values, t.fill(ctx, values, columns, unit)
}

// Series is Numbers for one column.
func (t *Table) Series(ctx context.Context, column int, unit Unit) ([]float64, error) {
	values := kernel.Matrix{Rows: len(t.rows), Cols: 1, Stride: 1, Data: make([]float64, len(t.rows))}
	return values.Data, t.fill(ctx, values, []int{column}, unit)
}

func (t *Table) fill(ctx context.Context, values kernel.Matrix, columns []int, unit Unit) error {
	reader := rowReader{Table: t, unit: unit, slots: slices.Repeat([]int{-1}, len(t.Header))}
	for slot, column := range columns {
		reader.slots[column] = slot
	}
	if err := reader.findMark(); err != nil {
		return err
	}
	for len(reader.slots) > 0 && reader.slots[len(reader.slots)-1] < 0 { // a row is read no further than it must be
		reader.slots = reader.slots[:len(reader.slots)-1]
	}
	read := reader.read
	if t.typed != nil {
		read = reader.readTyped
	}
	errs := make([]error, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for w := range errs {
		workers.Go(func() {
			for row, end := w*values.Rows/len(errs), (w+1)*values.Rows/len(errs); row < end; row++ {
				if err := cmp.Or(ctx.Err(), read(values.Row(row), row)); err != nil {
					errs[w] = err
					return
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}

// rowReader turns rows into numbers.
type rowReader struct {
	*Table
	slots []int // for each column, its place in the result, or −1
	mark  byte  // the decimal mark
	unit  Unit
}

func (r *rowReader) read(dst []float64, row int) error {
	rest, delimiter, mark := r.rows[row].text, byte(r.delimiter), r.mark
	if mark == delimiter {
		mark = 0 // it marks decimals only within quotes
	}
	for column, slot := range r.slots {
		if slot < 0 {
			_, rest, _ = r.delimiter.cut(rest)
			continue
		}
		value, length := scanPlain(rest, mark)
		if length > 0 && (length == len(rest) || rest[length] == delimiter) {
			rest = rest[min(length+1, len(rest)):]
		} else {
			var cell string
			var ok bool
			cell, rest, _ = r.delimiter.cut(rest)
			if value, ok = r.readCell(cell); !ok {
				return r.notNumber(row, column)
			}
		}
		if isSentinel(value) {
			value = math.NaN()
		}
		dst[slot] = value
	}
	return nil
}

func (r *rowReader) readCell(cell string) (float64, bool) {
	cell = clean(cell)
	if value, length := scanPlain(cell, r.mark); length > 0 && length == len(cell) {
		return value, true
	}
	if cell != "" {
		if value, ok := parseNumber(cell, r.mark, r.unit); ok {
			return value, true
		}
	}
	if r.unit == Flags {
		if value, ok := flagWords[strings.ToLower(cell)]; ok {
			return value, true
		}
	}
	return missing, isMissing(cell) || isCRSPCode(cell)
}

func (r *rowReader) notNumber(row, column int) error {
	cell := r.cell(row, column)
	if IsNumber(cell) {
		return risk.Blame(r.cellErrorf(row, column, "%q is not a number if the decimal mark is %q; "+
			"use one mark throughout, and set decimal to it", cell, string(r.mark)), "decimal")
	}
	return r.cellErrorf(row, column, "%.40q is not a finite number; correct it, or empty it if it is missing", cell)
}

// findMark takes the decimal mark from the options, or else from the first cell that only one mark can explain.
func (r *rowReader) findMark() error {
	if r.mark = '.'; r.options.Decimal != "" {
		r.mark = r.options.Decimal[0]
		return nil
	}
	var doubt error
	for row, record := range r.rows {
		if !strings.Contains(record.text, ".") && (!strings.Contains(record.text, ",") ||
			r.delimiter == ',' && !strings.Contains(record.text, `"`)) {
			continue
		}
		for column, cell := range r.delimiter.cells(record.text) {
			if !strings.ContainsAny(cell, ".,") || r.slots[column] < 0 {
				continue
			}
			withPoint, pointFits := parseNumber(cell, '.', Percents)
			withComma, commaFits := parseNumber(cell, ',', Percents)
			if pointFits != commaFits {
				if commaFits {
					r.mark, r.Decimal = ',', ","
				}
				return nil
			}
			// Only where semicolons separate cells may a point be grouping thousands.
			if pointFits && doubt == nil && (r.delimiter == ';' || strings.Contains(cell, ",")) {
				doubt = r.cellErrorf(row, column, `%q may be %v or %v; set decimal = "." for the first, or ","`,
					cell, withPoint, withComma)
			}
		}
	}
	return risk.Blame(doubt, "decimal")
}
