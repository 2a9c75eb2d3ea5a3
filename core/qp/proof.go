package qp

import (
	"math"
	"slices"
)

// infeasible is a proof that no weights obey the limits: a combination of them that none within their bounds obeys.
type infeasible struct {
	multipliers []float64 // of the limits
	gap         float64   // by which some limit must be broken
}

func (*infeasible) Error() string { return "the limits conflict" }

// disprove returns the proof that a direction of the duals gives, if it gives one.
// Without a feasible point the dual rises for ever, so the steps tend to such a direction.
func (s *solver) disprove(direction []float64) *infeasible {
	duals := slices.Clone(direction)
	multipliers := duals[s.k:]
	largest, gap := maxAbs(multipliers), 0.0
	for j, multiplier := range multipliers {
		if bound := s.bound(j, multiplier); math.IsInf(bound, 0) || math.Abs(multiplier) < 1e-13*largest {
			multipliers[j] = 0
		} else {
			gap -= multiplier * bound
		}
	}
	total, prices := sumAbs(multipliers), duals[s.rows.Rows:]
	if total == 0 {
		return nil
	}
	s.combine(s.push, duals, s.k, s.rows.Rows)
	for i, slope := range s.push {
		gap += s.cheapest(i, slope, prices, 1e-11*total)
	}
	if gap /= total; !(gap > aimed/4*s.unit) {
		return nil
	}
	return &infeasible{multipliers: multipliers, gap: gap}
}

// cheapest returns the least of slope·w + Σ price·|w−from| within asset i's bounds.
// A slope towards an infinite bound counts as level if it is negligible.
func (s *solver) cheapest(i int, slope float64, prices []float64, negligible float64) float64 {
	lower, upper, steepest := s.lower[i], s.upper[i], sumAbs(prices)+negligible
	if slope > steepest && math.IsInf(lower, -1) || slope < -steepest && math.IsInf(upper, 1) {
		return math.Inf(-1)
	}
	least := math.Inf(1)
	try := func(w float64) {
		cost := slope * w
		for d, price := range prices {
			cost += price * math.Abs(w-s.kinks[d].from[i])
		}
		if cost < least && !math.IsInf(w, 0) {
			least = cost
		}
	}
	try(lower)
	try(upper)
	try(s.weights[i])
	for _, k := range s.kinks {
		try(clamp(k.from[i], lower, upper))
	}
	return least
}

// runsAway reports whether the last round moved along a line that has no risk, meets no limit, and gains.
func (s *solver) runsAway() bool {
	move := s.push
	for i, w := range s.weights {
		move[i] = w - s.anchor[i]
	}
	length := sumAbs(move)
	if length < 1e3*s.unit {
		return false
	}
	const negligible = 1e-9
	blocked := func(change, lower, upper float64) bool {
		return change > negligible*length && !math.IsInf(upper, 1) || change < -negligible*length && !math.IsInf(lower, -1)
	}
	variance, gross, slope := 0.0, 0.0, dot(s.linear, move)
	for i, change := range move {
		if blocked(change, s.lower[i], s.upper[i]) {
			return false
		}
		if math.Abs(change) > negligible*length {
			variance, gross = variance+s.specific[i]*change*change, gross+s.variance[i]*change*change
		} else {
			move[i] = 0
		}
	}
	changes := vector(len(s.duals))
	s.engine.MulT(asRow(changes[:s.rows.Rows]), asRow(move), s.rows)
	for d, distance := range s.distances {
		changes[s.rows.Rows+d] = length
		slope += distance.Cost * length
	}
	for j, change := range changes[s.k:] {
		if blocked(change, s.floor[j], s.ceiling[j]) {
			return false
		}
	}
	return variance+dot(changes[:s.k], changes) <= 1e-16*gross && slope < -negligible*length*maxAbs(s.linear)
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
