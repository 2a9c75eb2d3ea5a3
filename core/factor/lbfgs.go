package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// remembered is the number of points from which curvature is estimated. More cost time and save no steps.
const remembered = 5

// quasiNewton accelerates EM by limited-memory BFGS, after Jamshidian and Jennrich (1997).
//
// It measures C₂ in units of each asset's specific volatility, and R by its relative change. In those units the
// gradient is the EM step itself, so the first step is EM's, and later ones correct it for the curvature seen.
// Unlike Anderson mixing, it is not drawn to the saddle points that lie between maxima.
type quasiNewton struct {
	*frame
	surface surface

	// Slot j of the ring holds in row 2j the step that reached a point, and in row 2j+1 the gradient there,
	// each as C₂ and then R. The recursion runs on their dot products, so it reads the rows only twice.
	ring   kernel.Matrix
	dots   kernel.Matrix
	points int // since the last restart

	step       kernel.Matrix // one row, laid out as the ring's
	slope      float64       // of ℓ along step
	boost      []float64     // 1/√coverage: an asset with gaps has less curvature, and takes longer steps
	volatility kernel.Matrix // boost·√R at the last point
	units      kernel.Matrix // room for ±boost/√R
	falls      int           // since the last point
}

func newQuasiNewton(f *frame, s surface) *quasiNewton {
	length, boost := (f.s+1)*f.z.Stride, f.matrix(1, f.z.Cols).Row(0)
	floats.AddConst(1, boost)
	if gaps := f.moments.gaps; gaps != nil {
		for i, coverage := range gaps.coverage.Row(0) {
			boost[i] = 1 / math.Sqrt(coverage)
		}
	}
	return &quasiNewton{
		frame: f, surface: s, boost: boost,
		ring: f.matrix(2*remembered, length), dots: f.matrix(2*remembered, 2*remembered),
		step: f.matrix(1, length), volatility: f.matrix(1, f.z.Cols), units: f.matrix(2, f.z.Cols),
	}
}

// parts views a row laid out as the ring's.
func (q *quasiNewton) parts(row []float64) (loadings kernel.Matrix, specific []float64) {
	whole := kernel.Matrix{Rows: q.s + 1, Cols: q.z.Cols, Stride: q.z.Stride, Data: row}
	return whole.Slice(0, q.s), whole.Row(q.s)
}

func (q *quasiNewton) try(next, from *point) {
	if q.falls == 0 {
		q.remember(from)
		q.aim()
	}
	if q.falls < 2 {
		q.move(from)
		q.surface.leap(next, from)
	} else {
		q.points = 0
		q.surface.step(next, from)
	}
	if next.loglik >= from.loglik {
		q.falls = 0
	}
}

// retreat answers a fall in ℓ by shortening the step to the top of a parabola, and a second fall by a restart from
// the EM step, which can fall only by rounding.
func (q *quasiNewton) retreat(gain float64) bool {
	q.falls++
	length := min(atLeast(q.slope/(2*(q.slope-gain)), 0.1), 0.5)
	floats.Scale(length, q.step.Data)
	return q.falls <= 2
}

// remember stores the step that reached p and the gradient there.
func (q *quasiNewton) remember(p *point) {
	slot := q.points % remembered
	q.points++
	copy(q.ring.Row(2*slot), q.step.Row(0))
	loadings, specific := q.parts(q.ring.Row(2*slot + 1))
	volatility, plus, minus, next := q.volatility.Row(0), q.units.Row(0), q.units.Row(1), p.nextSpecific.Row(0)
	for i, r := range p.specific.Row(0) {
		volatility[i] = q.boost[i] * math.Sqrt(r)
		plus[i] = volatility[i] / r
		minus[i] = -plus[i]
		specific[i] = q.boost[i] * math.Sqrt2 * (next[i] - r) / (next[i] + r) // nearly ln(next/r)/√2
	}
	q.ScaleColumns(loadings, p.nextStatistical, q.units.Slice(0, 1))
	q.ScaleColumnsAdd(loadings, p.base, q.units.Slice(1, 2), loadings)

	rows := 2 * min(q.points, remembered)
	fresh := q.matrix(2, rows)
	q.MulT(fresh, q.ring.Slice(2*slot, 2*slot+2), q.ring.Slice(0, rows))
	for i := range 2 {
		for j, v := range fresh.Row(i) {
			q.dots.Set(2*slot+i, j, v)
			q.dots.Set(j, 2*slot+i, v)
		}
	}
}

// combination is a vector given by its weights on the rows of the ring.
type combination [2 * remembered]float64

func (c *combination) add(factor float64, other *combination) {
	for i, v := range other {
		c[i] += factor * v
	}
}

func (q *quasiNewton) inner(a, b *combination) float64 {
	sum := 0.0
	for i, v := range a {
		if v != 0 {
			sum += v * kernel.Dot(b[:], q.dots.Row(i))
		}
	}
	return sum
}

// aim sets the next step by the two-loop recursion.
func (q *quasiNewton) aim() {
	type pair struct {
		step, turn       combination // turn is the fall in the gradient over the step
		curvature, alpha float64
	}
	var gradient combination
	gradient[2*((q.points-1)%remembered)+1] = 1
	direction := gradient
	pairs := make([]pair, 0, remembered)
	for point := q.points - 1; point > max(0, q.points-remembered); point-- {
		var p pair
		slot, before := point%remembered, (point-1)%remembered
		p.step[2*slot], p.turn[2*before+1], p.turn[2*slot+1] = 1, 1, -1
		p.curvature = q.inner(&p.step, &p.turn)
		if p.curvature > 1e-3*math.Sqrt(q.inner(&p.step, &p.step)*q.inner(&p.turn, &p.turn)) {
			p.alpha = q.inner(&p.step, &direction) / p.curvature
			direction.add(-p.alpha, &p.turn)
			pairs = append(pairs, p)
		}
	}
	if len(pairs) > 0 {
		// EM steps are too short, never too long.
		newest := &pairs[0]
		scale(direction[:], min(max(newest.curvature/q.inner(&newest.turn, &newest.turn), 1), 5))
	}
	for i := len(pairs) - 1; i >= 0; i-- {
		p := &pairs[i]
		direction.add(p.alpha-q.inner(&p.turn, &direction)/p.curvature, &p.step)
	}
	q.slope = q.inner(&gradient, &direction)

	rows := 2 * min(q.points, remembered)
	weights := q.matrix(1, rows)
	copy(weights.Row(0), direction[:])
	q.Mul(q.step, weights, q.ring.Slice(0, rows))
}

// move sets the frame to one step from p.
func (q *quasiNewton) move(p *point) {
	const furthest = 0.95 // R changes at most 39-fold
	loadings, specific := q.parts(q.step.Row(0))
	q.ScaleColumnsAdd(q.z.Slice(0, q.s), loadings, q.volatility, p.base)
	next, variances := q.specific.Row(0), q.moments.Diagonal.Row(0)
	for i, r := range p.specific.Row(0) {
		change := q.boost[i] * specific[i] * (1 / math.Sqrt2)
		if math.Abs(change) > furthest {
			change = math.Copysign(furthest, change)
		}
		next[i] = atLeast(r*(1+change)/(1-change), FloorShare*variances[i])
	}
}
