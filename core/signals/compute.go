package signals

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
)

// mostValues limits a block's result as a table in a file is limited.
const mostValues = 1e9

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
	if values := len(periods) * len(d.Panel.Assets) * len(outputs); values > mostValues {
		return nil, risk.Blame(fmt.Errorf("%d characteristics of %d assets on %d dates would take %d GB; choose fewer, "+
			"or compute them less often", len(outputs), len(d.Panel.Assets), len(periods), values*8/1e9),
			"characteristics", b.Name, "every")
	}
	r := &Result{Computed: data.Computed{Name: b.Name, Standardize: b.Standardize, Market: b.Market, Dates: dates}}
	rows := r.layOut(d.Market(), periods, len(outputs))
	var sinks []sink
	for column, o := range outputs {
		r.Columns, r.Formulas = append(r.Columns, o.Name), append(r.Formulas, *o.Formula)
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
