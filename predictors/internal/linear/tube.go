package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// The loss of an SVR has a corner at either wall of its tube. A stage rounds the corners over some width and solves
// that by Newton's method, for which only the rows on a bend have curvature. Each stage narrows the bend, and works on
// just the rows near it. The error of the fit is of the order of the last width.
const (
	firstWidth = 0.25 // of the target's typical size
	narrowing  = 8

	roughStages  = 1 // enough to compare settings
	exactStages  = 7 // to a width of a millionth
	kernelStages = 3 // random features err by far more than this leaves

	mostSteps = 2000 // in one stage
)

// cost is the hyper-parameters of the loss.
type cost struct{ c, epsilon float64 }

// piece is where on the rounded loss a residual lies: inside the tube, on a bend, or beyond; negative if it is.
type piece int8

const (
	inside piece = iota
	bend
	beyond
)

// sample is some rows, and how they stand at the present coefficients.
type sample struct {
	x         kernel.Matrix
	residuals []float64
	pieces    []piece
	moves     kernel.Matrix // room for x times a vector
}

// tube is the solver of an SVR, whose intercept is a column of x.
type tube struct {
	engine *kernel.Engine
	all    sample
	y      []float64
	size   float64 // typical of y

	cost
	width float64
	w     []float64
	pull  []float64 // the sum of the rows that are beyond, each with its sign

	products *products
	factored *cholesky
}

func newTube(e *kernel.Engine, x kernel.Matrix, y []float64) *tube {
	return &tube{
		engine: e, all: newSample(x), y: y, size: typicalSize(y),
		w: make([]float64, x.Cols), pull: make([]float64, x.Cols),
		products: newProducts(e, x.Cols+1), factored: newCholesky(x.Cols),
	}
}

func newSample(x kernel.Matrix) sample {
	return sample{x, make([]float64, x.Rows), make([]piece, x.Rows), kernel.NewMatrix(1, x.Rows)}
}

// solve starts from the last solution, and reports whether it converged.
func (t *tube) solve(ctx context.Context, cost cost, stages int) bool {
	t.cost, t.width = cost, firstWidth*t.size
	t.refresh()
	converged := t.settle(ctx, t.all, false)
	if stages > roughStages {
		t.narrow(ctx, 1, false) // this leaves so few rows near a bend that the later stages can share them
		converged = t.narrow(ctx, stages-2, stages == exactStages)
	}
	return converged
}

// narrow runs stages on the rows near a bend, and again with any other row that turns out to change its piece.
func (t *tube) narrow(ctx context.Context, stages int, exact bool) (converged bool) {
	const rowsPerColumn = 10 // about the fewest to take
	reach := max(t.width, t.size*float64(rowsPerColumn*len(t.w))/float64(len(t.y)))
	from := t.width
	var near []int
	taken, before := make([]bool, len(t.y)), slices.Clone(t.all.pieces)
	for round := 0; ctx.Err() == nil; round++ {
		strayed := false
		for i, r := range t.all.residuals {
			if p := t.all.pieces[i]; !taken[i] && (p != before[i] || math.Abs(math.Abs(r)-t.epsilon) <= reach) {
				near, taken[i], strayed = append(near, i), true, strayed || p != before[i]
			}
		}
		if round > 0 && !strayed {
			return converged
		}
		s := newSample(kernel.NewMatrix(len(near), len(t.w)))
		for k, i := range near {
			copy(s.x.Row(k), t.all.x.Row(i))
			s.residuals[k], s.pieces[k] = t.all.residuals[i], t.all.pieces[i]
		}
		t.width = from
		for stage := 1; stage <= stages; stage++ {
			t.width /= narrowing
			converged = t.settle(ctx, s, exact && stage == stages)
		}
		for k, i := range near {
			t.all.pieces[i] = s.pieces[k]
		}
		t.refresh()
	}
	return false
}

// refresh brings every row up to date with the coefficients.
func (t *tube) refresh() {
	floats.SubTo(t.all.residuals, t.y, times(t.engine, t.all.moves, t.all.x, t.w))
	t.place(t.all)
}

// place finds each row's piece, and counts those that changed and those on a bend.
func (t *tube) place(s sample) (changed, bent int) {
	for i, r := range s.residuals {
		excess := math.Abs(r) - t.epsilon
		p := one(excess >= 0) + one(excess > t.width)
		bent += int(p & bend)
		// Without a tube, the two bends are one parabola.
		if p *= 1 - 2*one(r < 0); p == -bend && t.epsilon == 0 {
			p = bend
		}
		if old := s.pieces[i]; p != old {
			if change := p/beyond - old/beyond; change != 0 {
				floats.AddScaled(t.pull, float64(change), s.x.Row(i))
			}
			s.pieces[i], changed = p, changed+1
		}
	}
	return changed, bent
}

// one compiles to no branch, which matters where a row goes either way at random.
func one(condition bool) piece {
	if condition {
		return 1
	}
	return 0
}

// settle minimises the rounded loss, with the rows outside the sample held to their pieces. A whole step that changes
// no piece lands on the minimum. Unless it must be exact, it stops when few change.
//
// Its first step trusts the pieces of the stage before, which in the late stages are already the right ones.
func (t *tube) settle(ctx context.Context, s sample, exact bool) (converged bool) {
	const few, still = 5, 1e-6
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		direction, start := t.newton(s)
		moves := times(t.engine, s.moves, s.x, direction)
		length := t.search(s, direction, moves, start)
		floats.AddScaled(t.w, length, direction)
		floats.AddScaled(s.residuals, -length, moves)
		changed, bent := t.place(s)
		if changed == 0 && (length == 1 || length*floats.Norm(moves, math.Inf(1)) <= still*t.width) ||
			!exact && changed*few <= bent-len(t.w) && math.Abs(length-1) < 0.2 {
			return true
		}
	}
	return false
}

// newton returns the step to the minimum of the quadratic that the present pieces make, and the slope, over c, with
// which it starts.
func (t *tube) newton(s sample) (direction []float64, start float64) {
	columns := len(t.w)
	t.products.reset()
	for i, p := range s.pieces {
		if p&bend != 0 {
			row := t.products.next()
			row[copy(row, s.x.Row(i))] = s.residuals[i] - float64(p)*t.epsilon
		}
	}
	// All is in units of c / width. The penalty may be lost to rounding beside the rest, so some curvature is added.
	curvature := t.products.total()
	downhill := curvature.Row(columns)
	for j, v := range t.w {
		downhill[j] += t.width * (t.pull[j] - v/t.c)
		curvature.Set(j, j, curvature.At(j, j)*(1+2*collinear))
	}
	t.factored.factor(curvature, upTo(columns), t.width/t.c)
	direction = t.factored.solve(downhill)
	return direction, -kernel.LongDot(direction, downhill) / t.width
}

// search returns a multiple of the direction at which the loss has nearly stopped falling, and is not yet rising.
func (t *tube) search(s sample, direction, moves []float64, start float64) float64 {
	const mostTries, nearly, level = 60, 0.1, 1e-6
	if !(start < 0) {
		return 0
	}
	// The slope, over c, of the penalty and of the rows outside the sample is base + length·growth.
	base := kernel.LongDot(t.w, direction)/t.c - kernel.LongDot(t.pull, direction)
	growth := kernel.LongDot(direction, direction) / t.c
	for i, p := range s.pieces {
		base += float64(p/beyond) * moves[i]
	}
	low, high, length := 0.0, math.Inf(1), 1.0
	for try := range mostTries {
		slope, curvature := t.slope(s.residuals, moves, length)
		switch slope += base + length*growth; {
		case slope > -level*start:
			high = length
		case slope < nearly*start:
			low = length
		default:
			return length
		}
		if length -= (slope - start*nearly/10) / (curvature + growth); !(low < length && length < high) {
			length = between(low, high, try)
		}
	}
	return low
}

// between bisects in the exponent, since a feature in large units can put the length at any order of magnitude.
func between(low, high float64, try int) float64 {
	switch {
	case low == 0:
		return math.Ldexp(high, -1-try)
	case math.IsInf(high, 1):
		return math.Ldexp(low, 1+try)
	default:
		return math.Sqrt(low * high)
	}
}

// slope returns the first two derivatives of the rows' loss, some way along a step that moves their fits.
func (t *tube) slope(residuals, moves []float64, length float64) (first, second float64) {
	moves = moves[:len(residuals)]
	for i, r := range residuals {
		r -= length * moves[i]
		excess := math.Abs(r) - t.epsilon
		out := float64(one(excess > t.width))
		on := float64(one(excess >= 0)) - out
		first -= math.Copysign(on*excess+out*t.width, r) * moves[i]
		second += on * moves[i] * moves[i]
	}
	return first / t.width, second / t.width
}
