package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// ElasticNet minimises, over n rows,
//
//	Σ (y − b − w·x)² / 2n + Alpha·L1Ratio·‖w‖₁ + Alpha·(1 − L1Ratio)·‖w‖² / 2
type ElasticNet struct {
	Alpha   *float64 `option:"alpha" min:"0" max:"1e100" help:"the weight of both penalties; by default, validated"`
	L1Ratio *float64 `option:"l1_ratio" min:"0" max:"1" help:"the lasso's share of the penalty; by default, validated"`
}

// grid stays well under the least alpha that makes every coefficient 0, so the forecast is never constant by choice.
// Returns are small, so the squared penalty counts only where l1_ratio is small too.
func (n ElasticNet) grid(m *moments) grid {
	const leastRatio = 0.001 // without a lasso, no alpha makes a coefficient 0
	strongest := floats.Norm(m.cross(), math.Inf(1))
	return grid{}.open("l1_ratio", n.L1Ratio, 0.01, 0.1, 0.7).openWith("alpha", n.Alpha, func(s setting) []float64 {
		return scaled(strongest/max(s.value("l1_ratio", n.L1Ratio), leastRatio), 0.25, 0.1, 0.05, 0.02, 0.005)
	})
}

func (n ElasticNet) solver(ctx context.Context, m *moments, rough bool) solver {
	d := &descent{moments: m, w: make([]float64, m.features), unexplained: slices.Clone(m.cross())}
	tolerance := 1e-11
	if rough {
		tolerance = 1e-4
	}
	return func(s setting) ([]float64, bool) {
		alpha, ratio := s.value("alpha", n.Alpha), s.value("l1_ratio", n.L1Ratio)
		if d.l1, d.l2 = alpha*ratio, alpha*(1-ratio); d.l1 == 0 {
			return Ridge{new(d.l2 * m.count)}.solver(ctx, m, rough)(nil)
		}
		return d.w, d.run(ctx, tolerance)
	}
}

// descent is coordinate descent on covariances. It finds the signs quickly, but crawls among features that are alike,
// so now and then it leaps to the exact solution for the signs that it has.
type descent struct {
	*moments
	l1, l2      float64
	w           []float64
	unexplained []float64 // the covariance of each feature with what w leaves of the target
	factored    *cholesky
}

// run goes on until no coefficient moves the fit by more than a share of the target's deviation.
func (d *descent) run(ctx context.Context, tolerance float64) (converged bool) {
	const mostSweeps, sweepsPerLeap = 10_000, 20
	for sweeps := 1; sweeps <= mostSweeps && ctx.Err() == nil; sweeps++ {
		if d.sweep() <= tolerance*tolerance*d.variance(d.features) {
			return true
		}
		for blocked := sweeps%sweepsPerLeap == 0; blocked && ctx.Err() == nil; {
			blocked = d.leap()
		}
	}
	return false
}

// sweep minimises over each coefficient in turn, and returns the variance of the largest move of the fit.
func (d *descent) sweep() (largest float64) {
	for j, old := range d.w {
		variance, best := d.variance(j), 0.0
		if alone := d.unexplained[j] + variance*old; math.Abs(alone) > d.l1 && variance > 0 {
			best = (alone - math.Copysign(d.l1, alone)) / (variance + d.l2)
		}
		largest = max(largest, (best-old)*(best-old)*variance)
		d.set(j, best)
	}
	return largest
}

func (d *descent) set(j int, value float64) {
	if value != d.w[j] {
		floats.AddScaled(d.unexplained, d.w[j]-value, d.row(j))
		d.w[j] = value
	}
}

// leap takes Newton's step on the coefficients that are not 0, and reports whether one reached 0 on the way.
func (d *descent) leap() (blocked bool) {
	var active []int
	signs, downhill := make([]float64, d.features), make([]float64, d.features)
	for j, v := range d.w {
		if v != 0 {
			active, signs[j] = append(active, j), math.Copysign(1, v)
			downhill[j] = d.unexplained[j] - d.l1*signs[j] - d.l2*v
		}
	}
	if d.factored == nil {
		d.factored = newCholesky(d.features)
	}
	d.factored.factor(d.covariance, active, d.l2)
	for _, j := range d.factored.dependent {
		// Collinear features can trade weight without changing the fit, and do so if that lowers the penalty.
		trade := d.factored.null(j)
		if cost := kernel.LongDot(signs, trade); math.Abs(cost) > 1e-9 {
			floats.Scale(-cost, trade)
			return d.advance(trade, math.Inf(1))
		}
	}
	return d.advance(d.factored.solve(downhill), 1)
}

// advance moves by a multiple of a direction: the given one, or less if a coefficient would change its sign.
func (d *descent) advance(direction []float64, length float64) (blocked bool) {
	first := -1
	for j, v := range direction {
		if v*d.w[j] < 0 && -d.w[j]/v < length {
			first, length = j, -d.w[j]/v
		}
	}
	for j, v := range direction {
		if j == first {
			d.set(j, 0)
		} else {
			d.set(j, d.w[j]+length*v)
		}
	}
	return first >= 0
}
