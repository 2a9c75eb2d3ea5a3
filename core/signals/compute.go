package signals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/internal/near"
)

// Data is what characteristics are computed from.
type Data struct {
	Panel   *data.Panel
	Tape    *screen.Tape             // of all its rows
	Market  func() *portfolio.Market // of these two; it is called often
	Blocks  []Block                  // all of the study's, whose formulas may read one another
	Workers int                      // it changes no result
}

// Result is a block's characteristics as they are, with NaN for missing.
//
// Each of its dates has a row for every asset that is listed then, and an empty one for any that has just left.
// Dates before the first value are left out.
type Result struct {
	data.Computed
	Formulas []Formula // for each column
	Warnings []string
}

// Compute evaluates one of d.Blocks. Its errors are [risk.SettingError]s.
func (d Data) Compute(ctx context.Context, b *Block) (*Result, error) {
	periods, dates, err := cmp.Or(b.Every, EveryMonth).schedule(d.Panel)
	if err != nil {
		return nil, risk.Blame(err, "characteristics", b.Name, "every")
	}
	c := newCompiler(d)
	outputs, err := c.outputs(b, c.grid(periods, nil))
	if err != nil {
		return nil, err
	}
	r := &Result{Computed: data.Computed{Name: b.Name, Standardize: b.Standardize, Market: b.Market, Dates: dates}}
	rows := r.layOut(d.Market(), periods, len(outputs))
	var sinks []sink
	for column, o := range outputs {
		r.Columns, r.Formulas = append(r.Columns, o.name), append(r.Formulas, b.formulaOf(o.name))
		sinks = append(sinks, sink{o.node, func(asset int, values []float64, from, to int) {
			for point, row := range rows[asset][from:to] {
				if row >= 0 {
					r.Values.Set(row, column, values[from+point])
				}
			}
		}})
	}
	if err := newEvaluator(d).evaluate(ctx, sinks); err != nil {
		return nil, err
	}
	return r, risk.Blame(r.trim(), "characteristics", b.Name)
}

func (b *Block) formulaOf(name string) Formula {
	if at := slices.IndexFunc(b.Formulas, func(f Formula) bool { return f.Name == name }); at >= 0 {
		return b.Formulas[at]
	}
	return b.Library.find(name).Formula
}

// layOut makes room for the values, and returns the row of each asset on each date, or −1 if it is not listed.
func (r *Result) layOut(market *portfolio.Market, periods []int, columns int) (rows [][]int) {
	rows = make([][]int, len(market.Assets))
	for asset := range rows {
		rows[asset] = slices.Repeat([]int{-1}, len(periods))
	}
	count, farewells := 0, []int{}
	for point, period := range periods {
		assets := make([]int, 0, len(rows))
		for asset, status := range market.Statuses(period + 1) {
			switch {
			case status != portfolio.Unlisted:
				rows[asset][point] = count
			case point > 0 && rows[asset][point-1] >= 0: // or its last values would stand for ever
				farewells = append(farewells, count)
			default:
				continue
			}
			assets, count = append(assets, asset), count+1
		}
		r.Assets = append(r.Assets, assets)
	}
	r.Values = kernel.NewMatrix(count, columns)
	for _, row := range farewells {
		fill(r.Values.Row(row), nan)
	}
	return rows
}

// trim drops the dates before the first value, and warns of the columns that start later still.
func (r *Result) trim() error {
	never := len(r.Dates)
	starts, firstRows := slices.Repeat([]int{never}, len(r.Columns)), []int{0}
	for date := 0; date < never && slices.Contains(starts, never); date++ {
		firstRows = append(firstRows, firstRows[date]+len(r.Assets[date]))
		for row := firstRows[date]; row < firstRows[date+1]; row++ {
			for column, value := range r.Values.Row(row) {
				if !math.IsNaN(value) {
					starts[column] = min(starts[column], date)
				}
			}
		}
	}
	first := slices.Min(starts)
	if first == never {
		return errors.New("no characteristic has a value on any date; the data are shorter than its windows, " +
			"or than the interval that every sets")
	}
	var empty, late []string
	for column, start := range starts {
		if start == never {
			empty = append(empty, r.Columns[column])
		} else if start > first {
			late = append(late, r.Columns[column]+" on "+data.FormatDate(r.Dates[start]))
		}
	}
	if empty != nil {
		r.warnf("there is no value on any date for %s", near.List(empty))
	}
	if late != nil {
		r.warnf("values start on %s, but for %s", data.FormatDate(r.Dates[first]), near.List(late))
	}
	r.Dates, r.Assets, r.Values = r.Dates[first:], r.Assets[first:], r.Values.Slice(firstRows[first], r.Values.Rows)
	return nil
}

func (r *Result) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf("characteristics %q: ", r.Name)+fmt.Sprintf(format, args...))
}
