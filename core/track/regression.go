package track

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// regression is the paper's time-weighted fit of the index, less the frozen holdings, on the open assets.
type regression struct {
	engine  *kernel.Engine
	assets  []int
	returns kernel.Matrix // assets × periods; a missing one is zero
	target  []float64
	weights []float64 // λ
}

// newRegression leaves out the assets that lack many periods, if enough others remain.
func newRegression(e *kernel.Engine, p Problem, l limits) regression {
	const complete = 0.9
	periods := p.usable()
	r := regression{engine: e, target: pick(p.Index, periods), weights: make([]float64, len(periods))}
	counts := make([]float64, len(l.fixed))
	for row, t := range periods {
		r.weights[row] = 2 / (1 + math.Exp(1-2*float64(row+1)/float64(len(periods))))
		for i, y := range p.Returns.Row(t) {
			if !math.IsNaN(y) {
				counts[i]++
				r.target[row] -= l.fixed[i] * y
			}
		}
	}
	open := pick(counts, l.open)
	slices.Sort(open)
	enough := complete * open[len(open)-l.most]
	r.assets = slices.DeleteFunc(slices.Clone(l.open), func(i int) bool { return counts[i] < enough })
	r.returns = kernel.NewMatrix(len(r.assets), len(periods))
	for row, t := range periods {
		for a, i := range r.assets {
			r.returns.Set(a, row, known(p.Returns.At(t, i), 0))
		}
	}
	return r
}

// normal returns Xᵀ·Λ·X and −Xᵀ·Λ·y for the given names.
func (r regression) normal(names []int) (kernel.Matrix, []float64) {
	x, lambda := pickRows(r.returns, names), kernel.NewMatrix(1, len(r.weights))
	copy(lambda.Data, r.weights)
	weighted, gram, pull := x.Clone(), kernel.NewMatrix(x.Rows, x.Rows), make([]float64, x.Rows)
	r.engine.ScaleColumns(weighted, x, lambda)
	r.engine.Gram(gram, weighted, x)
	for a := range pull {
		pull[a] = -kernel.Dot(weighted.Row(a), r.target)
	}
	return gram, pull
}

// misses returns y − X·w.
func (r regression) misses(names []int, weights []float64) []float64 {
	misses := slices.Clone(r.target)
	for a, j := range names {
		floats.AddScaled(misses, -weights[a], r.returns.Row(j))
	}
	return misses
}
