package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// raggedSurface is the exact likelihood of the returns that were observed. No pairwise S is ever formed.
type raggedSurface struct {
	*frame
}

func (f raggedSurface) begin(next *point) {
	// Add to the guess the variance that R alone would show, or a trace of it, so that no direction is shut.
	basis := f.z.Slice(f.s, f.k)
	invert(f.precision, f.specific)
	root := f.looseWhitener(f.gram(basis, f.scaled(basis, f.precision)))
	covariance := f.mul(f.transpose(root), root)
	if f.guess.Rows > 0 {
		floats.AddScaledTo(covariance.Data, f.guess.Data, 1e-4, covariance.Data)
	}
	l, _ := f.cholesky(covariance)
	f.evaluate(next, f.transpose(l))
}

func (f raggedSurface) leap(next, from *point) { f.evaluate(next, from.nextFundamental) }

func (f raggedSurface) step(next, from *point) {
	statistical := f.z.Slice(0, f.s).Data
	floats.SubTo(statistical, from.nextStatistical.Data, from.base.Data)
	floats.Add(statistical, from.statistical.Data)
	f.specific.Copy(from.nextSpecific)
	l, _ := f.cholesky(f.corner(from.plain, f.s, f.s))
	f.evaluate(next, f.mul(f.transpose(l), from.fundamental))
}

// evaluate takes the step that treats missing returns as latent. It has the true gradient, and needs one G for all
// assets in place of one each; the quasi-Newton method makes up for its being short where gaps are many.
func (f raggedSurface) evaluate(p *point, fundamental kernel.Matrix) {
	s, gaps := f.s, f.moments.gaps
	p.statistical.Copy(f.z.Slice(0, s))
	p.fundamental.Copy(fundamental)
	p.specific.Copy(f.specific)
	invert(f.precision, f.specific)
	loadings := f.loadings(p.statistical, fundamental)
	factors := f.infer(gaps, f.moments.weights.Row(0), loadings, f.precision, true)
	if p.loglik = factors.loglik(gaps, f.precision); math.IsNaN(p.loglik) {
		return
	}
	p.plain.Copy(factors.moments)
	gradient, residuals := f.gradient(factors, f.moments, loadings)

	t := f.rescaling(loadings, factors.moments)
	f.Mul(p.base, t.Slice(0, s), loadings)
	f.Mul(p.nextFundamental, f.corner(t, s, s), fundamental)

	inverse, gained := f.matrix(s, s), f.matrix(1, loadings.Cols)
	for i := range s {
		copy(inverse.Row(i), factors.moments.Row(i))
	}
	f.Invert(inverse)
	f.Mul(p.nextStatistical, inverse, gradient.Slice(0, s))
	f.ColumnDots(gained, p.nextStatistical, gradient.Slice(0, s))
	floats.Add(p.nextStatistical.Data, p.base.Data)
	for i, variance := range f.moments.Diagonal.Row(0) {
		unobserved := (1 - gaps.coverage.Data[i]) * f.specific.Data[i]
		p.nextSpecific.Data[i] = atLeast(residuals.Data[i]-gained.Data[i]+unobserved, FloorShare*variance)
	}
}

// rescaling stands in for bestMix, which gaps leave with no closed form. It is one step of Fisher scoring on the
// factors' covariance, with the mean Mₜ for its curvature: bestMix of the N and Q that would give the same G
// if nothing were missing.
func (f raggedSurface) rescaling(loadings, g kernel.Matrix) kernel.Matrix {
	n := f.gram(loadings, f.scaled(loadings, f.scaled(f.precision, f.moments.gaps.coverage)))
	m, surprise := f.corner(n, 0, 0), f.corner(g, 0, 0)
	addToDiagonal(m, 1)
	addToDiagonal(surprise, -1)
	q := f.sandwich(m, surprise)
	f.MulAdd(q, n, m)
	return f.bestMix(n, q)
}
