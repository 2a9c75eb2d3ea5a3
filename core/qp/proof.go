package qp

import (
	"math"
	"slices"
)

// absurd is a weight, over the portfolio's size, that is too large to count as a way out of a conflict.
const absurd = 1e6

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

// cheapest returns the least of slope·w + Σ price·|w−from| within asset i's bounds, and within reason.
// A negligible slope is not followed to absurd weights.
func (s *solver) cheapest(i int, slope float64, prices []float64, negligible float64) float64 {
	far, level := absurd*s.unit, math.Abs(slope) <= sumAbs(prices)+negligible
	lower, upper := max(s.lower[i], -far), min(s.upper[i], far)
	least := math.Inf(1)
	try := func(w float64) {
		cost := slope * w
		for d, price := range prices {
			cost += price * math.Abs(w-s.kinks[d].from[i])
		}
		if cost < least && (!level || math.Abs(w) != far) {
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
