package qp

import (
	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// search moves the duals along the step to about the top of the dual objective.
// The objective's slope, which starts at gain, falls piecewise linearly. Stopping where it is not yet negative
// guarantees a rise without comparing values, whose differences drown in rounding long before the end.
func (s *solver) search(gain float64) {
	s.combine(s.push, s.step, 0, s.rows.Rows)
	for d := range s.kinks {
		s.kinks[d].change = s.step[s.rows.Rows+d]
	}
	share := 1.0
	if left := 1 - s.try(1, s.everyone)/gain; left < -1e-3 {
		share = s.backtrack(gain, left)
		s.try(share, s.everyone)
	}
	floats.AddScaled(s.duals, share, s.step)
	s.weights, s.triedWeights = s.triedWeights, s.weights
	s.slopes, s.triedSlopes = s.triedSlopes, s.slopes
	s.remeasure()
}

// backtrack finds, by the Illinois method, a share of the step that leaves a little of the gain.
func (s *solver) backtrack(gain, left float64) float64 {
	const aim = 0.02
	moving := s.free[:0] // a weight that the whole step leaves alone stays so for any share of it
	for i, w := range s.weights {
		if s.triedWeights[i] != w {
			moving = append(moving, i)
		}
	}
	short, long, above, below, last := 0.0, 1.0, 1-aim, left-aim, 0.0
	for round := range 100 {
		share := short + (long-short)*above/(above-below)
		if round%4 == 3 {
			share = short + (long-short)/4
		}
		miss := 1 - s.try(share, moving)/gain - aim
		switch {
		case miss >= -aim && miss <= 4*aim:
			return share
		case miss > 0:
			if short, above = share, miss; last > 0 {
				below /= 2
			}
		default:
			if long, below = share, miss; last < 0 {
				above /= 2
			}
		}
		last = miss
	}
	return short
}

// try finds some weights after a share of the step, and returns by how much the dual's slope has fallen.
func (s *solver) try(share float64, assets []int) float64 {
	for d := range s.kinks {
		k := &s.kinks[d]
		k.price = s.distances[d].Cost + (s.duals[s.rows.Rows+d] + share*k.change)
	}
	fall := share * kernel.LongDot(s.step[:s.k], s.step)
	for _, i := range assets {
		w, push := s.weights[i], s.push[i]
		for d := range s.kinks {
			push += s.kinks[d].change * side(w, s.kinks[d].from[i])
		}
		moved, slope := w, s.slopes[i]+share*push
		if slope < 0 || w > s.lower[i] {
			moved, slope = s.walk(i, w, slope)
		}
		s.triedWeights[i], s.triedSlopes[i] = moved, slope
		if moved == w {
			continue
		}
		fall -= push * (moved - w)
		for d := range s.kinks {
			if k := &s.kinks[d]; (w >= k.from[i]) != (moved >= k.from[i]) {
				fall -= 2 * k.change * side(moved, k.from[i]) * (moved - k.from[i])
			}
		}
	}
	return fall
}
