package qp

import (
	"cmp"
	"context"
	"errors"
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// Tolerances are shares of the portfolio's size, or of the scale of its slopes.
const (
	aimed     = 1e-13 // where iteration stops
	tolerated = 1e-10 // what a solution may break a limit by
	absurd    = 1e6   // a weight that is no way out of a conflict
	maxSteps  = 2000
)

// solver maximises the dual by Newton's method.
//
// The dual is smooth only as far as every weight has curvature of its own, which a linear programme or a full
// covariance lacks. So a weight with too little is tied to an anchor. Each round moves the anchors to the weights and
// loosens the ties, until they exert no force: the proximal point method.
type solver struct {
	*form
	newton

	duals, values, step []float64 // for each factor and limit
	stiffness           []float64 // of each limit: its curvature if all weights were free
	damping             float64   // the share of that which steps assume besides the free weights'

	weights, slopes           []float64
	triedWeights, triedSlopes []float64
	push                      []float64 // what the step does to slopes, but for the kinks
	anchor, curvature         []float64
	kinks                     []kink

	steps int
}

// optimise solves a checked problem. Limits that conflict by less than is tolerated, as by rounding, are widened.
func optimise(ctx context.Context, e *kernel.Engine, p Problem) (*Solution, error) {
	f, err := newForm(e, p)
	if err != nil {
		return nil, err
	}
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

func newSolver(f *form) *solver {
	n, duals := f.n, f.k+len(f.floor)
	s := &solver{
		form: f, newton: newton{elimination: elimination{e: f.engine}, reduced: newReduced(len(f.floor))},
		duals: vector(duals), values: vector(duals), step: vector(duals), stiffness: make([]float64, len(f.floor)),
		weights: vector(n), slopes: vector(n), triedWeights: vector(n), triedSlopes: vector(n), push: vector(n),
		anchor: vector(n), curvature: vector(n), damping: 1e-3,
	}
	for i := range n {
		s.weights[i] = clamp(f.center[i], f.lower[i], f.upper[i])
	}
	for _, d := range f.distances {
		s.kinks = append(s.kinks, kink{from: d.From})
	}
	return s
}

func (s *solver) run(ctx context.Context) error {
	for tie, bounded := 0.1, false; s.steps < maxSteps; s.steps++ {
		s.tieTo(tie)
		stuck, err := s.climb(ctx)
		if err != nil {
			return err
		}
		if s.slack() && s.miss() <= tolerated/2 && (stuck || s.residual() <= 100*aimed) {
			return nil
		}
		if !bounded && s.size() > 1e3*s.unit {
			if err := s.checkBounded(ctx); err != nil {
				return err
			}
			bounded = true
		}
		if stuck {
			tie = min(tie*1000, 100)
		} else {
			tie = max(tie/10, 1e-9)
		}
	}
	return nil
}

// tieTo anchors the weights where they are, with at least the given share of a curvature that would hold them there.
func (s *solver) tieTo(tie float64) {
	copy(s.anchor, s.weights)
	n := float64(s.n)
	lure := sumAbs(s.linear) / n + 0.1*maxAbs(s.duals[s.k:])
	for _, d := range s.distances {
		lure += d.Cost
	}
	lure *= n / s.size()
	least := lure + 1e-6*sumAbs(s.variance)/n
	if least == 0 {
		least = 1
	}
	ease, all := s.push, 0.0
	for i, variance := range s.variance {
		s.curvature[i] = max(s.specific[i], tie*(variance+least))
		ease[i] = 1 / s.curvature[i]
		all += ease[i]
	}
	for j := range s.stiffness {
		s.stiffness[j] = 0
		if s.k+j < s.rows.Rows {
			for i, a := range s.rows.Row(s.k + j) {
				s.stiffness[j] += a * a * ease[i]
			}
		}
		if s.stiffness[j] == 0 {
			s.stiffness[j] = all
		}
	}
	s.settle()
}

// climb takes steps until the duals are at their best, or near enough beside what the anchors still distort.
func (s *solver) climb(ctx context.Context) (stuck bool, err error) {
	best, stalled := math.Inf(1), 0
	for ; s.steps < maxSteps; s.steps++ {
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
		if stalled > 20 {
			return true, nil
		}
		s.reduced.slack = aimed / 4 * s.size()
		if !s.direct(residual * s.size() / (10 * (s.slopeScale() + maxAbs(s.duals[s.k:])))) {
			return false, errIndefinite
		}
		if stalled > 0 {
			if proof := cmp.Or(s.disprove(s.step), s.disprove(s.duals)); proof != nil {
				return false, proof
			}
		}
		gain := s.gain()
		share := s.search(gain)
		if share == 1 {
			s.damping = max(s.damping/100, 1e-30)
		} else if share < 0.1 {
			s.damping = min(s.damping*10, 1e-3)
		}
		if gain > 0 && gain < 1e-2*s.strain() && residual < 1e-1 && stalled == 0 && !s.slack() {
			return false, nil
		}
	}
	return true, nil
}

func (s *solver) slack() bool { return s.force() <= aimed*(s.slopeScale()+1e-2*maxAbs(s.duals[s.k:])) }

// size is what tolerances on weights are shares of.
func (s *solver) size() float64 { return max(s.unit, sumAbs(s.weights)) }

// exposure bounds the portfolio's volatility, before any cancellation.
func (s *solver) exposure() float64 {
	sum, speck := 0.0, 1e-3*s.unit/float64(s.n)
	for i, w := range s.weights {
		sum += math.Sqrt(s.variance[i]) * (math.Abs(w) + math.Abs(s.center[i]) + speck)
	}
	return sum
}

// slopeScale bounds the objective's slopes, before any cancellation.
func (s *solver) slopeScale() float64 {
	scale := maxAbs(s.linear) + math.Sqrt(maxAbs(s.variance))*s.exposure()
	for _, d := range s.distances {
		scale += d.Cost
	}
	if scale == 0 {
		return s.unit
	}
	return scale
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
		worst = max(worst, math.Abs(value-wanted))
	}
	worst /= s.size()
	for j, dual := range s.duals[:s.k] {
		if miss := math.Abs(s.values[j] - dual); miss > 0 {
			s.step[j] = miss
		} else {
			s.step[j] = 0
		}
	}
	if miss := maxAbs(s.step[:s.k]); miss > 0 {
		worst = max(worst, miss/s.exposure())
	}
	return worst
}

// force returns the most that an anchor adds to a slope.
func (s *solver) force() float64 {
	most := 0.0
	for i, w := range s.weights {
		most = max(most, s.pull(i)*math.Abs(w-s.anchor[i]))
	}
	return most
}

// strain returns twice what the anchors add to the objective.
func (s *solver) strain() float64 {
	sum := 0.0
	for i, w := range s.weights {
		sum += s.pull(i) * (w - s.anchor[i]) * (w - s.anchor[i])
	}
	return sum
}
