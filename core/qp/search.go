package qp

import "gonum.org/v1/gonum/floats"

// search moves the duals along the step to about the top of the dual objective, and returns the share that it took.
// The objective's slope, which starts at gain, falls piecewise linearly. Stopping where it is not yet negative
// guarantees a rise without comparing values, whose differences drown in rounding long before the end.
func (s *solver) search(gain float64) float64 {
	s.combine(s.push, s.step, 0, s.rows.Rows)
	for d := range s.kinks {
		s.kinks[d].change = s.step[s.rows.Rows+d]
	}
	share := 1.0
	if left := 1 - s.try(1)/gain; left < -1e-3 {
		share = s.backtrack(gain, left)
	}
	floats.AddScaled(s.duals, share, s.step)
	s.weights, s.triedWeights = s.triedWeights, s.weights
	s.slopes, s.triedSlopes = s.triedSlopes, s.slopes
	s.measure(s.values, s.weights)
	return share
}

// backtrack finds, by the Illinois method, a share of the step that leaves a little of the gain, and tries it last.
func (s *solver) backtrack(gain, left float64) float64 {
	const aim = 0.05
	short, long, above, below, last := 0.0, 1.0, 1-aim, left-aim, 0.0
	for round := range 100 {
		share := short + (long-short)*above/(above-below)
		if round%4 == 3 {
			share = short + (long-short)/4
		}
		miss := 1 - s.try(share)/gain - aim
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
	s.try(short)
	return short
}

// try finds the weights after a share of the step, and returns by how much the dual objective's slope has fallen.
func (s *solver) try(share float64) float64 {
	for d := range s.kinks {
		k := &s.kinks[d]
		k.price = s.distances[d].Cost + (s.duals[s.rows.Rows+d] + share*k.change)
	}
	fall := share * dot(s.step[:s.k], s.step)
	for i, w := range s.weights {
		push := s.push[i]
		for d := range s.kinks {
			push += s.kinks[d].change * side(w, s.kinks[d].from[i])
		}
		moved, slope := s.walk(i, w, s.slopes[i]+share*push)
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
