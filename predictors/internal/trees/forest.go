package trees

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// forest forecasts the target as a mean plus a leaf of each tree.
type forest struct {
	mean  float64
	trees []tree
	units target.Units
}

// Forecast returns the return to expect of each asset.
func (f *forest) Forecast(ctx context.Context, q risk.Query) ([]float64, error) {
	x := q.Present.Values
	forecasts := make([]float64, x.Rows)
	q.Kernel().Parallel(x.Rows*len(f.trees)*32, (x.Rows+walkBlock-1)/walkBlock, func(block int) {
		if ctx.Err() != nil {
			return
		}
		from, to := block*walkBlock, min(x.Rows, (block+1)*walkBlock)
		for i := from; i < to; i++ {
			forecasts[i] = f.mean
		}
		for k := range f.trees {
			f.trees[k].add(forecasts[from:to], x.Data[from*x.Stride:], x.Stride)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return f.units.Restore(forecasts), nil
}
