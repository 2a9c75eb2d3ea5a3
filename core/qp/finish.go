package qp

import (
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// finish clears away dust, and returns the solution if it is optimal for the form as it was given.
func (s *solver) finish(given *form) (*Solution, error) {
	s.form = given
	raw, size := slices.Clone(s.weights), s.size
	var miss float64
	for _, dust := range []float64{tolerated / 2, 10 * aimed, 0} {
		for i, w := range raw {
			s.weights[i] = s.snap(i, w, dust*size)
		}
		s.remeasure()
		if miss = s.miss(); miss <= tolerated {
			return s.solution(), nil
		}
	}
	return nil, fmt.Errorf("no optimum was found in %d steps: the best portfolio misses the conditions for one by %.1g",
		s.steps, miss)
}

// snap returns the bound, the holding, zero or the centre, if one is within dust of w.
func (s *solver) snap(i int, w, dust float64) float64 {
	best, lower, upper := w, s.lower[i], s.upper[i]
	try := func(round float64) {
		if away := math.Abs(w - round); away < dust && lower <= round && round <= upper {
			best, dust = round, away
		}
	}
	try(lower)
	try(upper)
	for _, k := range s.kinks {
		try(k.from[i])
	}
	if best == w && dust > 0 {
		try(0)
		try(s.center[i])
	}
	return best + 0 // not −0
}

// miss returns by how much the weights and the multipliers miss the Karush–Kuhn–Tucker conditions.
// It uses nothing else of what the iteration kept.
func (s *solver) miss() float64 {
	duals := slices.Concat(s.values[:s.k], s.duals[s.k:])
	s.combine(s.push, duals, 0, s.rows.Rows)
	worst := 0.0
	for i, w := range s.weights {
		above := s.push[i] + s.linear[i] + s.specific[i]*(w-s.center[i])
		below := above
		for d, distance := range s.distances {
			price := distance.Cost + s.duals[s.rows.Rows+d]
			above += price * side(w, distance.From[i])
			below -= price * side(distance.From[i], w)
		}
		if w < s.upper[i] {
			worst = max(worst, -above)
		}
		if w > s.lower[i] {
			worst = max(worst, below)
		}
	}
	return max(s.residual(), worst/(10*s.steepness+1e-4*sumAbs(s.duals[s.k:])))
}

func (s *solver) solution() *Solution {
	objective := kernel.LongDot(s.values[:s.k], s.values) / 2
	for i, w := range s.weights {
		objective += s.specific[i]*(w-s.center[i])*(w-s.center[i])/2 + s.linear[i]*w
	}
	for d, distance := range s.distances {
		objective += distance.Cost * s.values[s.rows.Rows+d]
	}
	solution := &Solution{Weights: slices.Clip(s.weights), Objective: objective, Iterations: s.steps}
	near := tolerated * s.size
	for j, value := range s.values[s.k:] {
		if value <= s.floor[j]+near || value >= s.ceiling[j]-near {
			solution.Binding = append(solution.Binding, s.names[j])
		}
	}
	return solution
}
