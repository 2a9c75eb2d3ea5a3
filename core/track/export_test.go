package track

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Replicate returns the estimate of the index's present weights.
func Replicate(ctx context.Context, p Problem) ([]float64, error) {
	r, err := replicate(ctx, kernel.New(1), p, newPast(p))
	return r.weights, err
}

// Search returns the best portfolio that the search finds under the given covariance of returns over the index's.
func Search(ctx context.Context, p Problem, q kernel.Matrix) (*Solution, error) {
	l, err := newLimits(p, p.alive())
	if err != nil {
		return nil, err
	}
	v := tracking{q: q.Clone(), pull: make([]float64, q.Rows)}
	best, err := newSearch(kernel.New(1), l, v, pick(p.Held, l.open)).choose(ctx, p)
	return l.solution(best.names, best.weights, map[string]float64{}), err
}

// OnSample is the model method without its risk model. It follows the index as it was, or else with today's weights.
func OnSample(ctx context.Context, p Problem, today bool) (*Solution, error) {
	e, h := kernel.New(1), newPast(p)
	if today {
		r, err := replicate(ctx, e, p, h)
		if err != nil {
			return nil, err
		}
		for t, miss := range r.misses {
			floats.AddConst(miss-kernel.Dot(r.weights, h.active.Row(t)), h.active.Row(t))
		}
	}
	for t, weight := range h.weights {
		floats.Scale(math.Sqrt(weight), h.active.Row(t))
	}
	q := kernel.NewMatrix(p.Returns.Cols, p.Returns.Cols)
	e.TMulAdd(q, h.active, h.active)
	return Search(ctx, p, q)
}
