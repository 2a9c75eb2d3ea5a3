package trees

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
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

// Blanked walks again only the trees that split on each feature, and adds the leaves in Forecast's order.
func (f *forest) Blanked(ctx context.Context, q risk.Query) ([][]float64, error) {
	const assetsPerTask = 8 * walkBlock
	x := q.Present.Values
	splits := make([]bool, x.Cols*len(f.trees)) // by feature, and then by tree
	for k, t := range f.trees {
		for at, n := range t.nodes {
			if int(n.left) != at {
				splits[int(n.column)*len(f.trees)+k] = true
			}
		}
	}
	sums := kernel.NewMatrix(x.Cols, x.Rows)
	q.Kernel().Parallel(x.Rows*len(splits)*4, (x.Rows+assetsPerTask-1)/assetsPerTask, func(task int) {
		own := x.Slice(task*assetsPerTask, min(x.Rows, (task+1)*assetsPerTask))
		altered, leaves := own.Clone(), kernel.NewMatrix(len(f.trees), own.Rows)
		for k := range f.trees {
			f.trees[k].addAll(leaves.Row(k), own)
		}
		for j := 0; j < x.Cols && ctx.Err() == nil; j++ {
			dst := sums.Row(j)[task*assetsPerTask:][:own.Rows]
			for i := range dst {
				dst[i] = f.mean
				altered.Set(i, j, 0)
			}
			for k, splits := range splits[j*len(f.trees):][:len(f.trees)] {
				if splits {
					f.trees[k].addAll(dst, altered)
				} else {
					floats.Add(dst, leaves.Row(k))
				}
			}
			for i := range dst {
				altered.Set(i, j, own.At(i, j))
			}
		}
	})
	blanked := make([][]float64, x.Cols)
	for j := range blanked {
		blanked[j] = f.units.Restore(sums.Row(j))
	}
	return blanked, ctx.Err()
}
