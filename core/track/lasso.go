package track

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/qp"
)

// lasso minimises Σ λₜ·(yₜ − xₜᵀ·w)² + 2·penalty·Σ w over w ≥ 0.
type lasso struct {
	penalty float64
	names   []int
	weights []float64
	slopes  []float64 // for each asset: xᵀ·Λ·(y − X·w), which is at most the penalty
}

// byLasso lowers the penalty as far as the number of names allows, and scales the weights to the budget.
func byLasso(ctx context.Context, e *kernel.Engine, p Problem, l limits) (*Solution, error) {
	const descent, precision, negligible = 0.5, 1e-3, 1e-10
	r := newRegression(e, p, l)
	best := lasso{slopes: r.slopes(nil, nil)}
	best.penalty = floats.Max(best.slopes)
	for top, tooLow := best.penalty, 0.0; best.penalty > max(negligible*top, tooLow*(1+precision), 0); {
		next, err := r.lasso(ctx, best, max(descent*best.penalty, math.Sqrt(tooLow*best.penalty)))
		if err != nil {
			return nil, err
		}
		if len(next.names) > l.most {
			tooLow = next.penalty
		} else {
			best = next
		}
	}
	names := padded(best.names, ranked(best.slopes), l.fewest)
	weights := make([]float64, len(names))
	floats.ScaleTo(weights[:len(best.weights)], l.budget/sum(best.weights), best.weights)
	if len(best.names) == 0 || floats.Min(weights) < l.floor || floats.Max(weights) > l.ceiling {
		// The nearest portfolio within the bounds, by the variance of the difference.
		gram, _ := r.normal(names)
		nearest := quadratic(gram, nil)
		nearest.Center = weights
		var err error
		if weights, err = l.solve(ctx, e, nearest); err != nil {
			return nil, err
		}
	}
	return l.solution(pick(r.assets, names), weights, map[string]float64{"penalty": 2 * best.penalty}), nil
}

// lasso solves for a penalty, on the names of an earlier solution and then on those that turn out to be missing.
func (r regression) lasso(ctx context.Context, from lasso, penalty float64) (lasso, error) {
	s, working := lasso{penalty: penalty, slopes: from.slopes}, slices.Clone(from.names)
	for solved := false; ; solved = true {
		missing := slices.DeleteFunc(ranked(s.slopes), func(j int) bool {
			return s.slopes[j] <= penalty*(1+1e-6) || slices.Contains(working, j)
		})
		if len(missing) == 0 && solved {
			return s, nil
		}
		working = append(working, missing[:min(len(missing), 10+len(working)/2)]...)
		gram, pull := r.normal(working)
		floats.AddConst(penalty, pull)
		solution, err := qp.Solve(ctx, r.engine, quadratic(gram, pull))
		if err != nil {
			return s, err
		}
		s.names, s.weights = holdings(working, solution.Weights)
		s.slopes = r.slopes(s.names, s.weights)
	}
}

func (r regression) slopes(names []int, weights []float64) []float64 {
	misses, slopes := kernel.NewMatrix(1, len(r.target)), kernel.NewMatrix(1, r.returns.Rows)
	floats.MulTo(misses.Row(0), r.misses(names, weights), r.weights)
	r.engine.MulT(slopes, misses, r.returns)
	return slopes.Row(0)
}
