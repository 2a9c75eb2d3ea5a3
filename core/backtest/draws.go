package backtest

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// draws returns what the estimator holds in place of each return that h lacks, row by row.
func (d *drawer) draws(h *risk.History) ([]float64, error) {
	completed, err := d.completed.current()
	if err != nil {
		return nil, err
	}
	var draws []float64
	for t := range completed.Returns().Rows {
		for asset, y := range h.Returns().Row(t) {
			if math.IsNaN(y) {
				draws = append(draws, completed.Returns().At(t, asset))
			}
		}
	}
	return draws, nil
}

// redraw puts saved draws into the updates that h was built from.
func (d *drawer) redraw(h *risk.History, draws []float64, updates []risk.Update) error {
	returns, used := h.Returns().Clone(), 0
	for i, y := range returns.Data {
		if !math.IsNaN(y) {
			continue
		}
		if used < len(draws) {
			returns.Data[i] = draws[used]
		}
		used++
	}
	if used != len(draws) {
		return errOtherData
	}
	rows, assets := 0, 0
	for i := range updates {
		u := &updates[i]
		u.Cells = nil
		for t := range rows {
			for asset := assets; asset < assets+len(u.Assets); asset++ {
				u.Cells = append(u.Cells, risk.Cell{Period: t, Asset: asset, Return: returns.At(t, asset), Span: 1})
			}
		}
		assets += len(u.Assets)
		u.Returns = kernel.NewMatrix(len(u.Dates), assets)
		for t := range u.Dates {
			copy(u.Returns.Row(t), returns.Row(rows+t))
		}
		rows += len(u.Dates)
		d.completed.note(*u)
	}
	return nil
}
