package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// completeSurface is the likelihood of returns with no gaps, which depends on them through S alone.
type completeSurface struct {
	*frame
	w, product kernel.Matrix // room for W = Z·R⁻¹ and W·S
}

func (f completeSurface) begin(next *point) { f.evaluate(next, f.bestMix) }

func (f completeSurface) leap(next, _ *point) { f.begin(next) }

func (f completeSurface) step(next, from *point) {
	s, k := f.s, f.k
	unexpand := f.transpose(from.plain)
	f.Mul(f.z.Slice(0, s), unexpand.Slice(0, s), f.loadings(from.nextStatistical, from.nextFundamental))
	f.specific.Copy(from.nextSpecific)

	mix := f.matrix(k, k)
	addToDiagonal(mix, 1)
	fundamental := f.mul(f.corner(unexpand, s, s), from.nextFundamental)
	for i := range fundamental.Rows {
		copy(mix.Row(s + i)[s:], fundamental.Row(i))
	}
	f.evaluate(next, func(_, _ kernel.Matrix) kernel.Matrix { return mix })
}

// evaluate fills p with the model whose loadings are T·Z, where mix gives T from N and Q as bestMix does.
func (f completeSurface) evaluate(p *point, mix func(n, q kernel.Matrix) kernel.Matrix) {
	p.specific.Copy(f.specific)
	invert(f.precision, f.specific)
	f.ScaleColumns(f.w, f.z, f.precision)
	n := f.gram(f.z, f.w)
	f.moments.Mul(f.product, f.w)
	q := f.gram(f.w, f.product)
	t := mix(n, q)
	f.Mul(p.statistical, t.Slice(0, f.s), f.z)
	p.fundamental.Copy(f.corner(t, f.s, f.s))

	// The E-step: the factors' posterior has covariance V = (I + T·N·Tᵀ)⁻¹ and mean B·W·y, with B = V·T.
	v := f.sandwich(t, n)
	addToDiagonal(v, 1)
	logDet := f.Invert(v) + SumOfLogs(f.specific.Row(0))
	b := f.mul(v, t)
	bq := f.mul(b, q)
	trace := floats.Dot(f.moments.Diagonal.Row(0), f.precision.Row(0)) - floats.Dot(bq.Data, t.Data)
	p.loglik = loglik(float64(f.z.Cols), logDet, trace)

	// The parameters are expanded by L, where L·Lᵀ = G, the factors' second moment.
	g := f.mul(bq, f.transpose(b))
	floats.Add(g.Data, v.Data)
	unexpand, logDetG := f.whitener(g)
	if math.IsNaN(logDetG) {
		p.loglik = math.NaN()
	}
	p.plain.Copy(unexpand)
	f.maximise(p, f.mul(unexpand, b), n, q)
}

// maximise is the M-step. With no exposures to obey, the next loadings would be gain·W·S. The fundamental rows H
// must lie in the span of U, so they give way to their weighted projection A·U, and the difference goes to R.
func (f completeSurface) maximise(p *point, gain, n, q kernel.Matrix) {
	s, k := f.s, f.k
	f.Mul(p.nextStatistical, gain.Slice(0, s), f.product)
	explained := f.precision // free now
	f.ColumnDots(explained, p.nextStatistical, p.nextStatistical)
	if k > s {
		root := f.looseWhitener(f.corner(n, s, s))
		f.Mul(p.nextFundamental, f.mul(f.corner(f.mul(gain, q), s, s), f.transpose(root)), root)
		h, squares := f.w.Slice(s, k), f.matrix(1, f.z.Cols)
		f.Mul(h, gain.Slice(s, k), f.product)
		f.ColumnDots(squares, h, h)
		floats.Add(explained.Data, squares.Data)
		f.MulAdd(h, f.negated(p.nextFundamental), f.z.Slice(s, k))
		f.ColumnDots(squares, h, h)
		floats.Sub(explained.Data, squares.Data)
	}
	next := p.nextSpecific.Row(0)
	for i, variance := range f.moments.Diagonal.Row(0) {
		next[i] = atLeast(variance-explained.Data[i], FloorShare*variance)
	}
}
