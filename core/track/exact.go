package track

import (
	"context"
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// exact returns the mix of the given assets that has been the index in every period, or nil if there is none.
// Shrinkage has nothing to add to that. The periods must outnumber the assets well, and lack none of their returns.
func exact(ctx context.Context, e *kernel.Engine, p Problem, l limits, h past, assets []int) (*Solution, error) {
	const negligible = 1e-6 // of an asset's variance
	k, n := len(assets), len(h.periods)
	if n < 2*k+10 {
		return nil, nil
	}
	rows, frozen := kernel.NewMatrix(k, n), make([]float64, n)
	for row, t := range h.periods {
		root := math.Sqrt(h.weights[row])
		frozen[row] = root * kernel.Dot(l.fixed, h.active.Row(row))
		for a, i := range assets {
			if math.IsNaN(p.Returns.At(t, i)) {
				return nil, nil
			}
			rows.Set(a, row, root*h.active.At(row, i))
		}
	}
	v := tracking{kernel.NewMatrix(k, k), make([]float64, k), kernel.Dot(frozen, frozen)}
	e.Gram(v.q, rows, rows)
	for a := range k {
		v.pull[a] = kernel.Dot(rows.Row(a), frozen)
	}
	s := newSearch(e, l, v, make([]float64, k))
	best, err := s.weigh(ctx, upTo(k))
	if err != nil || s.variance(best) > negligible*s.unit {
		return nil, err
	}
	if best, err = s.improve(ctx, best.names); err == nil {
		best, err = s.settle(ctx, best.names)
	}
	if err != nil {
		return nil, err
	}
	solution := l.solution(pick(assets, best.names), best.weights, map[string]float64{"exact": 1})
	solution.Forecast = math.Sqrt(s.variance(best))
	return solution, nil
}
