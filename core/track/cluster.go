package track

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// byClusters takes the assets nearest the centres of their clusters, and weighs them by ridge regression.
func byClusters(ctx context.Context, e *kernel.Engine, p Problem, l limits) (*Solution, error) {
	r := newRegression(e, p, l)
	points := r.returns.Clone()
	for j := range points.Rows {
		row := points.Row(j)
		floats.AddConst(-floats.Min(row), row)
		floats.Scale(1/max(floats.Max(row), tiny), row)
	}
	c, err := atElbow(ctx, e, points, p.Seed)
	if err != nil {
		return nil, err
	}
	names := c.central(l.fewest, l.most)
	weights, ridge, err := r.ridge(ctx, l, names)
	if err != nil {
		return nil, err
	}
	details := map[string]float64{"clusters": float64(c.count), "ridge": ridge}
	return l.solution(pick(r.assets, names), weights, details), nil
}

// central returns each cluster's nearest points, until their distances reach a tenth of the cluster's total.
// If those are too many or too few, that share gives way.
func (c clustering) central(fewest, most int) []int {
	const share = 0.1
	totals, taken := make([]float64, c.count), make([]float64, c.count)
	nearness, left := make([]float64, len(c.labels)), make([]float64, len(c.labels))
	for j, label := range c.labels {
		nearness[j] = -math.Sqrt(c.squares[j])
		totals[label] -= nearness[j]
	}
	count := 0
	for _, j := range ranked(nearness) {
		label := c.labels[j]
		if left[j] = share - taken[label]/max(totals[label], tiny); left[j] > 0 {
			count++
		}
		taken[label] += max(-nearness[j], tiny)
	}
	return ranked(left)[:min(max(count, fewest), most)]
}

// ridge returns the weights under the penalty that generalised cross-validation prefers, and that penalty.
func (r regression) ridge(ctx context.Context, l limits, names []int) (best []float64, penalty float64, err error) {
	const least, most, perDecade = -6, 2, 4 // powers of ten, times the mean diagonal
	gram, pull := r.normal(names)
	unit, lowest := 0.0, math.Inf(1)
	for a := range names {
		unit += gram.At(a, a) / float64(len(names))
	}
	for step := least * perDecade; step <= most*perDecade; step++ {
		rho, ridged := unit*math.Pow(10, float64(step)/perDecade), gram.Clone()
		for a := range names {
			ridged.Row(a)[a] += rho
		}
		weights, err := l.solve(ctx, r.engine, quadratic(ridged, pull))
		if err != nil {
			return nil, 0, err
		}
		r.engine.Invert(ridged)
		misses := r.misses(names, weights)
		spare := float64(len(misses) - len(names)) // the periods less the trace of the hat matrix
		for a := range names {
			spare += rho * ridged.At(a, a)
		}
		if score := kernel.Dot(misses, misses) / (spare * spare); score < lowest || best == nil {
			best, penalty, lowest = weights, rho, score
		}
	}
	return best, penalty, nil
}
