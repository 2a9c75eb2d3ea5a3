package signals

import (
	"cmp"
	"context"
	"fmt"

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
	r := &Result{Name: b.Name, Standardize: b.Standardize, Market: b.Market, Dates: dates}
	rows := r.layOut(d.Market(), periods, len(outputs))
	var nodes []*node
	for _, o := range outputs {
		r.Columns, r.Formulas, nodes = append(r.Columns, o.Name), append(r.Formulas, *o.Formula), append(nodes, o.node)
	}
	err = newEvaluator(d).evaluate(ctx, nodes, func(asset int, columns [][]float64) {
		for point, row := range rows[asset] {
			if row >= 0 {
				dst := r.Values.Row(int(row))[:len(columns)]
				for i, column := range columns {
					dst[i] = column[point]
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return r, risk.Blame(r.trim(), "characteristics", b.Name)
}

// layOut makes room for the values, and returns the row of each asset on each date, or −1 if it is not listed.
func (r *Result) layOut(market *portfolio.Market, periods []int, columns int) (rows [][]int32) {
	rows = make([][]int32, len(market.Assets))
	for asset := range rows {
		rows[asset] = make([]int32, len(periods))
	}
	count, before := 0, market.Statuses(0)
	next := make([]int32, len(periods)) // each date's next row
	for point, period := range periods {
		assets, statuses := make([]int, 0, len(rows)), market.Statuses(period+1)
		for asset, status := range statuses {
			if status != portfolio.Unlisted || before[asset] != portfolio.Unlisted {
				assets = append(assets, asset)
			}
		}
		r.Assets, next[point], count, before = append(r.Assets, assets), int32(count), count+len(assets), statuses
	}
	r.Values = kernel.NewMatrix(count, columns)
	for asset, own := range rows {
		wasListed := false
		for point, period := range periods {
			listed := market.Statuses(period + 1)[asset] != portfolio.Unlisted
			if own[point] = -1; listed {
				own[point] = next[point]
				next[point]++
			} else if wasListed { // or its last values would stand for ever
				fill(r.Values.Row(int(next[point])), nan)
				next[point]++
			}
			wasListed = listed
		}
	}
	return rows
}
