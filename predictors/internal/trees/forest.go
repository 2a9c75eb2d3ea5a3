package trees

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// walkBlock is the number of assets that go down a tree in step, so that none waits for its last comparison.
const walkBlock = 32

// node leads to left, or to left+1 if the column's value is above the threshold. A leaf leads to itself.
type node struct {
	threshold    float64
	column, left int32
}

type tree struct {
	nodes  []node
	values []float64 // by node
	depth  int
}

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

// add adds to each sum the leaf of its row of x.
func (t *tree) add(sums, x []float64, stride int) {
	var room [walkBlock]int32
	at, nodes := room[:len(sums)], t.nodes
	for range t.depth {
		for i, k := range at {
			n := &nodes[k]
			at[i] = n.left + int32(one(x[i*stride+int(n.column)] > n.threshold))
		}
	}
	for i, k := range at {
		sums[i] += t.values[k]
	}
}
