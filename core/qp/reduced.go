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
	sides  []float64   // of each limit: 1 at its ceiling, −1 at its floor, 0 if it is not active
	lower  [][]float64 // the Cholesky factor for the active limits, in their order
	over   []float64   // by how much each active limit is expected above its bound
	move   []float64   // of each active limit's multiplier, which would undo that
}

func newReduced(limits int) reduced {
	r := reduced{
		curvature: kernel.NewMatrix(limits, limits), shift: vector(limits), noise: vector(limits), sides: vector(limits),
	}
	r.lower = slices.Collect(slices.Chunk(make([]float64, limits*limits), max(limits, 1)))
	return r
}

// solve sets x to the step from the given multipliers.
func (r *reduced) solve(f *form, multipliers, values, x []float64) {
	clear(x)
	clear(r.sides)
	r.active, r.over = r.active[:0], r.over[:0]
	for j, multiplier := range multipliers {
		if multiplier != 0 || f.floor[j] == f.ceiling[j] {
			r.bind(j, math.Copysign(1, multiplier), values[j]-f.bound(j, multiplier)+r.shift[j])
		}
	}
	for range 10 + 5*len(x) {
		if r.advance(f, multipliers, x) {
			continue
		}
		worst, most, excess := -1, 0.0, 0.0
		for j, side := range r.sides {
			if side != 0 {
				continue
			}
			change := r.shift[j] - floats.Dot(r.curvature.Row(j), x) - r.noise[j]*x[j]
			by := max(values[j]-f.ceiling[j]+change, 0) + min(values[j]-f.floor[j]+change, 0)
			if gain := by * by / (r.curvature.At(j, j) + r.noise[j]); math.Abs(by) > r.slack && gain > most {
				worst, most, excess = j, gain, by
			}
		}
		if worst < 0 {
			return
		}
		r.bind(worst, math.Copysign(1, excess), excess)
	}
}

// advance moves x until the active limits are met or one multiplier is zero, and reports whether it released one.
func (r *reduced) advance(f *form, multipliers, x []float64) bool {
	r.move = append(r.move[:0], r.over...)
	r.divide(r.move)
	share, first := 1.0, -1
	for a, j := range r.active {
		if r.sides[j]*r.move[a] < 0 && f.floor[j] != f.ceiling[j] {
			if room := -(multipliers[j] + x[j]) / r.move[a]; room <= share {
				share, first = max(room, 0), a
			}
		}
	}
	for a, j := range r.active {
		r.over[a] *= 1 - share
		x[j] += share * r.move[a]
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
func (r *reduced) bind(j int, side, over float64) {
	last := len(r.active)
	row, curvature := r.lower[last], r.curvature.Row(j)
	for a, other := range r.active {
		row[a] = curvature[other]
	}
	r.forward(row[:last])
	row[last] = math.Sqrt(math.Abs(curvature[j]-kernel.LongDot(row[:last], row)) + r.noise[j])
	r.active, r.over, r.sides[j] = append(r.active, j), append(r.over, over), side
}

// release drops the active limit at a place, and restores the triangle by rotations.
func (r *reduced) release(place int) {
	r.sides[r.active[place]] = 0
	r.active, r.over = slices.Delete(r.active, place, place+1), slices.Delete(r.over, place, place+1)
	spare := r.lower[place]
	r.lower = append(slices.Delete(r.lower, place, place+1), spare)
	for a := place; a < len(r.active); a++ {
		cos, sin := r.lower[a][a], r.lower[a][a+1]
		shrink := 1 / math.Sqrt(cos*cos+sin*sin)
		cos, sin = cos*shrink, sin*shrink
		for _, row := range r.lower[a:len(r.active)] {
			row[a], row[a+1] = cos*row[a]+sin*row[a+1], cos*row[a+1]-sin*row[a]
		}
	}
}

// forward divides x, which has an element for each active limit, by the Cholesky factor.
func (r *reduced) forward(x []float64) {
	for a, row := range r.lower[:len(x)] {
		x[a] = (x[a] - kernel.LongDot(x[:a], row)) * (1 / row[a])
	}
}

// divide divides x by the active limits' curvature.
func (r *reduced) divide(x []float64) {
	r.forward(x)
	for a, row := range slices.Backward(r.lower[:len(x)]) {
		x[a] *= 1 / row[a]
		floats.AddScaled(x[:a], -x[a], row[:a])
	}
}
