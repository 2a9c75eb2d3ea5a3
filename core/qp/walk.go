package qp

// Given the duals, each weight minimises a parabola with a kink at each distance's origin, between its bounds.
// The solver keeps the weight and the slope just above it, and updates both by differences. Computing the weight
// afresh would divide the rounding error of the whole gradient by a curvature that may be tiny.

// kink is one distance, as the walk sees it.
type kink struct {
	from   []float64
	price  float64 // its cost plus its multiplier
	change float64 // of that price, in the step that is being tried
}

// jump returns by how much the slope rises at w.
func (s *solver) jump(i int, w float64) float64 {
	sum := 0.0
	for d := range s.kinks {
		if k := &s.kinks[d]; k.from[i] == w {
			sum += 2 * k.price
		}
	}
	return sum
}

// walk returns asset i's best weight and the slope above it, given any weight and the slope above that.
func (s *solver) walk(i int, w, slope float64) (float64, float64) {
	curvature := s.curvature[i]
	for slope < 0 && w < s.upper[i] {
		next := s.upper[i]
		for d := range s.kinks {
			if from := s.kinks[d].from[i]; from > w && from < next {
				next = from
			}
		}
		if best := w - slope/curvature; best < next {
			return best, 0
		}
		w, slope = next, min(slope+curvature*(next-w), 0)+s.jump(i, next)
	}
	for w > s.lower[i] {
		below := slope - s.jump(i, w)
		if below <= 0 {
			break
		}
		next := s.lower[i]
		for d := range s.kinks {
			if from := s.kinks[d].from[i]; from < w && from > next {
				next = from
			}
		}
		if best := w - below/curvature; best > next {
			return best, s.jump(i, best)
		}
		w, slope = next, max(below-curvature*(w-next), 0)
	}
	return w, slope
}

// heading returns 1 if asset i is free to move up at no first-order cost, else −1 if it is free to move down, else 0.
func (s *solver) heading(i int) float64 {
	switch w, slope := s.weights[i], s.slopes[i]; {
	case slope == 0 && w < s.upper[i]:
		return 1
	case w > s.lower[i] && slope == s.jump(i, w):
		return -1
	}
	return 0
}

// settle computes every slope afresh from the duals, and walks each weight to its best.
func (s *solver) settle() {
	for d := range s.kinks {
		s.kinks[d].price = s.distances[d].Cost + s.duals[s.rows.Rows+d]
	}
	s.combine(s.slopes, s.duals, 0, s.rows.Rows)
	for i, w := range s.weights {
		slope := s.slopes[i] + s.linear[i] + s.specific[i]*(w-s.center[i]) + s.pull(i)*(w-s.anchor[i])
		for _, k := range s.kinks {
			slope += k.price * side(w, k.from[i])
		}
		s.weights[i], s.slopes[i] = s.walk(i, w, slope)
	}
	s.remeasure()
}
