package qp

import (
	"context"
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// checkBounded returns ErrUnbounded if some position has no risk, gains, and meets no limit however large it is.
// The best such position within a box is itself the optimum of a Problem.
func (f *form) checkBounded(ctx context.Context) error {
	ray := Problem{
		Risk:   &risk.Model{Specific: make([]float64, f.n)},
		Linear: f.linear, Lower: make([]float64, f.n), Upper: make([]float64, f.n),
	}
	for i, specific := range f.specific {
		if specific == 0 {
			ray.Lower[i], ray.Upper[i] = max(open(f.lower[i]), -f.unit), min(open(f.upper[i]), f.unit)
		}
	}
	for j := range f.rows.Rows {
		limit := Limit{Coefficients: f.rows.Row(j)}
		if j >= f.k {
			limit.Lower, limit.Upper = open(f.floor[j-f.k]), open(f.ceiling[j-f.k])
		}
		ray.Limits = append(ray.Limits, limit)
	}
	for _, d := range f.distances {
		ray.Distances = append(ray.Distances, Distance{Cost: d.Cost, Max: open(d.Max)})
	}
	if best, err := f.solveRelated(ctx, ray); err == nil && best.Objective < -1e-7*f.unit*maxAbs(f.linear) {
		return ErrUnbounded
	}
	return nil
}

// open returns what a bound is to a position that can grow for ever: 0, unless it is infinite.
func open(bound float64) float64 {
	if math.IsInf(bound, 0) {
		return bound
	}
	return 0
}
