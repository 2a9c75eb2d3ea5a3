package qp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// newton is the room in which steps are found.
type newton struct {
	elimination
	free     []int
	headings []float64     // of the free assets
	gathered kernel.Matrix // the free assets' columns of every dual's row
	reduced  reduced
}

// direct sets the step: the best move of the duals if no weight met a bound or a kink, or left one.
// It eliminates the factors or the free weights, whichever are fewer, which leaves a problem in the limits alone.
func (s *solver) direct() bool {
	// Along a flat direction, damping keeps the multipliers from growing until the weights drown in their rounding.
	damping := max(s.residual(), aimed) * s.size / (10 * (s.steepness + maxAbs(s.duals[s.k:])))
	k, limits, r := s.k, len(s.floor), &s.reduced
	pivots, sign, wide := k, 1.0, len(s.free) < k || s.covariance != nil
	if wide {
		pivots, sign = len(s.free), -1
		s.formByWeights()
	} else {
		s.formByFactors()
	}
	for j := range limits {
		r.noise[j] = s.m.At(pivots+j, pivots+j)
	}
	if !s.eliminate(pivots, 0) {
		return false
	}
	for j := range limits {
		row := s.m.Row(pivots + j)[pivots:]
		for i := j; i < limits; i++ {
			r.curvature.Set(i, j, sign*row[i])
			r.curvature.Set(j, i, sign*row[i])
		}
		r.noise[j] = 1e-13*max(r.noise[j], sign*row[j]) + damping
		r.shift[j] = row[limits]
	}
	r.slack = aimed / 4 * s.size
	r.solve(s.form, s.duals[k:], s.values[k:], s.step[k:])

	x := make([]float64, s.m.Cols)
	copy(x[pivots:], s.step[k:])
	x[pivots+limits] = -sign
	s.substitute(x, pivots)
	if !wide {
		copy(s.step, x[:k])
		return true
	}
	for j := range k {
		s.step[j] = s.values[j] - s.duals[j] + floats.Dot(s.gathered.Row(j), x[:pivots])
	}
	return true
}

// gather finds the free assets, and their columns.
func (s *solver) gather() {
	s.free, s.headings = s.free[:0], s.headings[:0]
	for i := range s.n {
		if heading := s.heading(i); heading != 0 {
			s.free, s.headings = append(s.free, i), append(s.headings, heading)
		}
	}
	s.gathered = reshape(s.gathered, len(s.duals), len(s.free))
	s.gathered.Slice(0, s.rows.Rows).Gather(s.rows, s.free)
	for d, k := range s.kinks {
		row := s.gathered.Row(s.rows.Rows + d)
		for c, i := range s.free {
			if row[c] = side(s.weights[i], k.from[i]); s.weights[i] == k.from[i] {
				row[c] = s.headings[c]
			}
		}
	}
}

// formByFactors forms the dual's curvature, G·H⁻¹·Gᵀ plus 1 for each factor, beside the factors' residuals.
func (s *solver) formByFactors() {
	size, scales := len(s.duals), vector(len(s.free))
	for c, i := range s.free {
		scales[c] = 1 / math.Sqrt(s.curvature[i])
	}
	s.engine.ScaleColumns(s.gathered, s.gathered, asRow(scales))
	s.m = reshape(s.m, size, size+1)
	square := s.m
	square.Cols = size
	s.engine.Gram(square, s.gathered, s.gathered)
	for j := range s.k {
		s.m.Row(j)[j]++
		s.m.Set(j, size, s.values[j]-s.duals[j])
	}
}

// formByWeights forms the free weights' curvature, H + Fᵀ·F, beside the limits and what the residuals do to slopes.
func (s *solver) formByWeights() {
	free, limits := len(s.free), len(s.floor)
	s.m = reshape(s.m, free+limits, free+limits+1)
	factors := s.gathered.Slice(0, s.k)
	if s.covariance == nil {
		square := s.m
		square.Rows, square.Cols = free, free
		s.engine.TMulAdd(square, factors, factors)
	}
	residuals, slopes := vector(s.k), vector(free)
	floats.SubTo(residuals, s.values[:s.k], s.duals[:s.k])
	s.engine.Mul(asRow(slopes), asRow(residuals), factors)
	for c, i := range s.free {
		row := s.m.Row(c)
		if s.covariance != nil {
			raw := s.covariance.RawSymmetric()
			for other := c; other < free; other++ {
				row[other] = raw.Data[i*raw.Stride+s.free[other]]
			}
		}
		row[c] += s.curvature[i]
		for j := range limits {
			row[free+j] = s.gathered.At(s.k+j, c)
		}
		row[free+limits] = slopes[c]
	}
}

// gain returns the slope of the dual objective along the step. Where a multiplier changes sign, it takes the chord.
func (s *solver) gain() float64 {
	sum := 0.0
	for j, step := range s.step {
		from, value := s.duals[j], s.values[j]
		switch to := from + step; {
		case j < s.k:
			sum += step * (value - from)
		case from > 0 && to < 0 || from < 0 && to > 0:
			sum += to*(value-s.bound(j-s.k, to)) - from*(value-s.bound(j-s.k, from))
		case step != 0:
			sum += step * (value - s.bound(j-s.k, from+to))
		}
	}
	return sum
}
