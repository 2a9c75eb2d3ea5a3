package qp

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// The dual is smooth only as far as every weight has curvature of its own, which a linear programme or a full
// covariance lacks. So a weight with too little is tied to an anchor. Each round moves the anchors to the weights and
// loosens the ties, until they exert no force: the proximal point method.

// tieTo anchors the weights where they are, with at least the given share of a curvature that would hold them there.
func (s *solver) tieTo(tie float64) {
	copy(s.anchor, s.weights)
	n := float64(s.n)
	lure := sumAbs(s.linear)/n + s.costs + maxAbs(s.duals[s.k:])/10
	least := cmp.Or(lure*n/s.size+1e-6*kernel.LongDot(s.volatility, s.volatility)/n, 1)
	for i, volatility := range s.volatility {
		variance := volatility * volatility
		if s.specific[i] > variance/100 {
			variance = 0 // its own curvature is enough beside the factors'
		}
		s.curvature[i] = max(s.specific[i], tie*(variance+least))
	}
}

// follow is tieTo, with the step of the duals that is exact if the same weights stay free. Without it the free
// weights would fly to their bounds, and most of the next round would go on finding them again.
func (s *solver) follow(tie float64) {
	s.gather()
	moves, changes := vector(len(s.free)), vector(len(s.duals))
	for c, i := range s.free {
		moves[c] = s.pull(i) * (s.weights[i] - s.anchor[i])
	}
	s.tieTo(tie)
	for c, i := range s.free {
		moves[c] /= s.curvature[i]
	}
	s.engine.MulT(asRow(changes), asRow(moves), s.gathered)
	floats.Add(s.values, changes)
	if s.direct() {
		floats.Add(s.duals, s.step)
	}
}

// pull returns the curvature that ties asset i to its anchor.
func (s *solver) pull(i int) float64 { return s.curvature[i] - s.specific[i] }

// untied reports whether no anchor adds more than rounding to a slope.
func (s *solver) untied() bool {
	rounding := aimed * (s.steepness + maxAbs(s.duals[s.k:])/100)
	for i, w := range s.weights {
		if s.pull(i)*math.Abs(w-s.anchor[i]) > rounding {
			return false
		}
	}
	return true
}

// strain returns twice what the anchors add to the objective.
func (s *solver) strain() float64 {
	sum := 0.0
	for i, w := range s.weights {
		sum += s.pull(i) * (w - s.anchor[i]) * (w - s.anchor[i])
	}
	return sum
}
