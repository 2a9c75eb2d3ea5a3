package qp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// reduced is a step's problem in the multipliers alone. After a step x, the limits' values are expected at
// values + shift − (curvature + diag(noise))·x. Each must be within its bounds, and on one unless its multiplier is 0.
// An active-set method solves that exactly, so that one step can bind and release many limits.
type reduced struct {
	curvature    kernel.Matrix
	shift, noise []float64
	slack        float64 // the violation that is not worth binding a limit for

	active []int
	sides  []float64     // of each limit: 1 at its ceiling, −1 at its floor, 0 if it is not active
	lower  kernel.Matrix // the Cholesky factor for the active limits, in their order
}

func newReduced(limits int) reduced {
	return reduced{
		curvature: kernel.NewMatrix(limits, limits), lower: kernel.NewMatrix(limits, limits),
		shift: make([]float64, limits), noise: make([]float64, limits), sides: make([]float64, limits),
	}
}

// solve sets x to the step from the given multipliers.
func (r *reduced) solve(f *form, multipliers, values, x []float64) {
	clear(x)
	clear(r.sides)
	r.active = r.active[:0]
	for j, multiplier := range multipliers {
		if multiplier != 0 || f.floor[j] == f.ceiling[j] {
			r.bind(j, math.Copysign(1, multiplier))
		}
	}
	excess := func(j int, bound float64) float64 {
		return (values[j] - bound) + r.shift[j] - floats.Dot(r.curvature.Row(j), x) - r.noise[j]*x[j]
	}
	move := make([]float64, len(x))
	for range 10 + 5*len(x) {
		for a, j := range r.active {
			move[a] = excess(j, f.bound(j, r.sides[j]))
		}
		r.divide(move)
		if r.advance(f, multipliers, x, move) {
			continue
		}
		worst, most, side := -1, 0.0, 0.0
		for j := range x {
			if r.sides[j] != 0 {
				continue
			}
			above := excess(j, values[j])
			over, under := values[j]-f.ceiling[j]+above, f.floor[j]-values[j]-above
			if by := max(over, under); by > r.slack && by*by > most*(r.curvature.At(j, j)+r.noise[j]) {
				worst, most, side = j, by*by/(r.curvature.At(j, j)+r.noise[j]), math.Copysign(1, over-under)
			}
		}
		if worst < 0 {
			return
		}
		r.bind(worst, side)
	}
}

// advance adds the move to x, or as much of it as brings one multiplier to zero, and reports whether it released one.
func (r *reduced) advance(f *form, multipliers, x, move []float64) bool {
	share, first := 1.0, -1
	for a, j := range r.active {
		if r.sides[j]*move[a] < 0 && f.floor[j] != f.ceiling[j] {
			if room := -(multipliers[j] + x[j]) / move[a]; room <= share {
				share, first = max(room, 0), a
			}
		}
	}
	for a, j := range r.active {
		x[j] += share * move[a]
		if a == first || r.sides[j]*(multipliers[j]+x[j]) < 0 && f.floor[j] != f.ceiling[j] {
			x[j] = -multipliers[j]
		}
	}
	if first >= 0 {
		r.release(first)
	}
	return first >= 0
}

// bind makes limit j active.
func (r *reduced) bind(j int, side float64) {
	last := len(r.active)
	row := r.lower.Row(last)
	for a, other := range r.active {
		above := r.lower.Row(a)
		row[a] = (r.curvature.At(j, other) - floats.Dot(above[:a], row[:a])) / above[a]
	}
	row[last] = math.Sqrt(math.Abs(r.curvature.At(j, j)-dot(row[:last], row)) + r.noise[j])
	r.active, r.sides[j] = append(r.active, j), side
}

// release drops the active limit at a place, and restores the triangle by rotations.
func (r *reduced) release(place int) {
	r.sides[r.active[place]] = 0
	r.active = slices.Delete(r.active, place, place+1)
	for a := place; a < len(r.active); a++ {
		copy(r.lower.Row(a), r.lower.Row(a + 1)[:a+2])
	}
	for a := place; a < len(r.active); a++ {
		pair := r.lower.Row(a)[a:]
		length := math.Hypot(pair[0], pair[1])
		cos, sin := pair[0]/length, pair[1]/length
		for b := a; b < len(r.active); b++ {
			pair = r.lower.Row(b)[a:]
			pair[0], pair[1] = cos*pair[0]+sin*pair[1], cos*pair[1]-sin*pair[0]
		}
	}
}

// divide replaces x, which has an element for each active limit, by the inverse of their curvature times x.
func (r *reduced) divide(x []float64) {
	for a := range r.active {
		row := r.lower.Row(a)
		x[a] = (x[a] - floats.Dot(row[:a], x[:a])) / row[a]
	}
	for a := len(r.active) - 1; a >= 0; a-- {
		row := r.lower.Row(a)
		x[a] /= row[a]
		floats.AddScaled(x[:a], -x[a], row[:a])
	}
}
