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
	r := &Result{Name: b.Name, Standardize: b.Standardize, Market: b.Market, Dates: dates}
	rows := r.layOut(d.Market(), periods, len(outputs))
	var nodes []*node
	for _, o := range outputs {
		r.Columns, r.Formulas, nodes = append(r.Columns, o.Name), append(r.Formulas, *o.Formula), append(nodes, o.node)
	}
	err = newEvaluator(d).evaluate(ctx, nodes, func(first int, outputs []kernel.Matrix) { r.store(rows, first, outputs) })
	if err != nil {
		return nil, err
	}
	return r, risk.Blame(r.trim(), "characteristics", b.Name)
}

// store writes the outputs for some assets from the first on, whose rows of one date lie together.
func (r *Result) store(rows [][]int32, first int, outputs []kernel.Matrix) {
	values, width := r.Values.Data, r.Values.Stride
	for point := range rows {
		own := rows[point][first:][:outputs[0].Rows]
		for i := range outputs {
			from, stride, dst := outputs[i].Data[point:], outputs[i].Stride, values[min(i, len(values)):]
			for j, row := range own {
				if row >= 0 {
					dst[int(row)*width] = from[j*stride]
				}
			}
		}
	}
}

// layOut makes room for the values, and returns each date's row for each asset, or −1 if it is not listed.
func (r *Result) layOut(market *portfolio.Market, periods []int, columns int) (rows [][]int32) {
	var blank []int // the rows of assets that have just left, or their last values would stand for ever
	var assets []int
	count, before := 0, market.Statuses(0)
	for _, period := range periods {
		statuses := market.Statuses(period + 1)
		own := make([]int32, len(statuses))
		assets = assets[:0]
		for asset, status := range statuses {
			switch own[asset] = -1; {
			case status != portfolio.Unlisted:
				own[asset] = int32(count)
			case before[asset] != portfolio.Unlisted:
				blank = append(blank, count)
			default:
				continue
			}
			assets, count = append(assets, asset), count+1
		}
		if last := len(r.Assets) - 1; last >= 0 && slices.Equal(assets, r.Assets[last]) {
			r.Assets = append(r.Assets, r.Assets[last])
		} else {
			r.Assets = append(r.Assets, slices.Clone(assets))
		}
		rows, before = append(rows, own), statuses
	}
	// Without padding, which would make one characteristic as large as eight.
	r.Values = kernel.Matrix{Rows: count, Cols: columns, Stride: columns, Data: kernel.NewMatrix(1, count*columns).Data}
	for _, row := range blank {
		fill(r.Values.Row(row), nan)
	}
	return rows
}
