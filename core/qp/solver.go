package qp

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// Tolerances are shares of the portfolio's size, or of the scale of its slopes.
const (
	aimed     = 1e-13 // where iteration stops
	tolerated = 1e-10 // what a solution may break a limit by
	maxSteps  = 10_000
)

// solver maximises the dual by Newton's method.
type solver struct {
	*form
	newton

	duals, values, step []float64 // for each factor and limit

	weights, slopes           []float64
	triedWeights, triedSlopes []float64
	push                      []float64 // what the step does to slopes, but for the kinks
	anchor, curvature         []float64
	kinks                     []kink
	everyone                  []int

	// What tolerances are shares of: ‖w‖₁, and bounds on the volatility and on the slopes before any cancellation.
	size, exposure, steepness float64

	steps    int
	patience int // how many steps may pass before the residual halves
}

// solve returns the optimum. Limits that conflict by less than is tolerated, as by rounding, are widened.
func (f *form) solve(ctx context.Context) (*Solution, error) {
	for widened := 0.0; ; {
		s := newSolver(f.widen(widened))
		err := s.run(ctx)
		if err == nil {
			return s.finish(f)
		}
		var proof *infeasible
		if !errors.As(err, &proof) {
			return nil, err
		}
		if widened = 2 * (widened + proof.gap); widened > tolerated/2*f.unit {
			return nil, err
		}
	}
}

// solveRelated solves a problem that is derived from f, and so has the same idea of what is negligible.
func (f *form) solveRelated(ctx context.Context, p Problem) (*Solution, error) {
	related, err := newForm(f.engine, p)
	if err != nil {
		return nil, err
	}
	related.unit = f.unit
	return related.solve(ctx)
}

func newSolver(f *form) *solver {
	n, duals := f.n, f.k+len(f.floor)
	s := &solver{
		form: f, e: f.engine, reduced: newReduced(len(f.floor)),
		duals: vector(duals), values: vector(duals), step: vector(duals),
		weights: vector(n), slopes: vector(n), triedWeights: vector(n), triedSlopes: vector(n), push: vector(n),
		anchor: vector(n), curvature: vector(n), everyone: risk.FullSet(n).Candidates, patience: 20 + 2*len(f.floor),
	}
	s.free, s.headings = make([]int, 0, n), make([]float64, 0, n)
	for i := range n {
		s.weights[i] = clamp(f.center[i], f.lower[i], f.upper[i])
	}
	s.size = max(f.unit, sumAbs(s.weights))
	for _, d := range f.distances {
		s.kinks = append(s.kinks, kink{from: d.From})
	}
	return s
}

// run climbs in rounds. It loosens the ties after each, or tightens them if they left the dual too rough to climb.
func (s *solver) run(ctx context.Context) error {
	tie, bounded := 0.1, false
	for s.tieTo(tie); s.steps < maxSteps; s.steps++ {
		s.settle()
		stuck, err := s.climb(ctx)
		if err != nil || s.untied() && (stuck || s.residual() <= 100*aimed) && s.miss() <= tolerated/2 {
			return err
		}
		if !bounded && s.size > 1e3*s.unit {
			if err := s.checkBounded(ctx); err != nil {
				return err
			}
			bounded = true
		}
		if stuck {
			tie, s.patience = min(1e3*tie, 100), 2*s.patience
			s.tieTo(tie)
		} else {
			tie = max(tie/10, 1e-12)
			s.follow(tie)
		}
	}
	return nil
}

// climb takes steps until the duals are at their best, or near enough beside what the anchors still distort.
func (s *solver) climb(ctx context.Context) (stuck bool, err error) {
	best, stalled, began := math.Inf(1), 0, s.steps
	for s.steps < maxSteps {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		residual := s.residual()
		if stalled++; residual < best/2 {
			best, stalled = residual, 0
		}
		if residual <= aimed || residual <= 100*aimed && stalled > 4 {
			return false, nil
		}
		if stalled > s.patience {
			break
		}
		s.steps++
		s.gather()
		if !s.direct() {
			break
		}
		if stalled > 2 {
			if proof := cmp.Or(s.disprove(s.step), s.disprove(s.duals)); proof != nil {
				return false, proof
			}
		}
		gain := s.gain()
		s.search(gain)
		// The longer a round takes, the less its gain says of what is left to gain.
		if taken := float64(s.steps - began); gain > 0 && gain*taken*taken < s.strain() && !s.untied() {
			return false, nil
		}
	}
	return true, nil
}

// remeasure brings up to date all that depends on the weights.
func (s *solver) remeasure() {
	s.measure(s.values, s.weights)
	size, exposure := 0.0, s.leastExposure
	for i, w := range s.weights {
		size, exposure = size+math.Abs(w), exposure+s.volatility[i]*math.Abs(w)
	}
	s.size, s.exposure = max(s.unit, size), exposure
	s.steepness = cmp.Or(s.steepest+s.wildest*exposure, s.unit)
}

// residual returns how far the duals are from their best for the present anchors.
func (s *solver) residual() float64 {
	worst := 0.0
	for j, multiplier := range s.duals[s.k:] {
		value := s.values[s.k+j]
		wanted := clamp(value, s.floor[j], s.ceiling[j])
		if multiplier != 0 {
			wanted = s.bound(j, multiplier)
		}
		worst = max(worst, math.Abs(value-wanted)/s.size)
	}
	for j, dual := range s.duals[:s.k] {
		if s.values[j] != dual {
			worst = max(worst, math.Abs(s.values[j]-dual)/s.exposure)
		}
	}
	return worst
}

// widen returns the form with every limit looser by a margin.
func (f *form) widen(margin float64) *form {
	wide := *f
	wide.floor, wide.ceiling = slices.Clone(f.floor), slices.Clone(f.ceiling)
	for j := range f.floor {
		wide.floor[j] -= margin
		wide.ceiling[j] += margin
	}
	return &wide
}
