package factor

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// FloorShare is the least share of an asset's variance that a model leaves as specific. Without a floor,
// two identical columns would send the likelihood to infinity.
const FloorShare = 1e-4

// point is a model whose likelihood is known, with the EM step from it.
type point struct {
	loglik      float64
	statistical kernel.Matrix // C₂, s×m
	fundamental kernel.Matrix // A, r×r: the loadings are A·U, on the basis U of the exposures
	specific    kernel.Matrix // R, 1×m

	// The step, with its parameters expanded: the factors are given the covariance G that the data show,
	// and then scaled back to I.
	nextLoadings    kernel.Matrix // k×m; the first s rows are the next C₂
	nextFundamental kernel.Matrix
	nextSpecific    kernel.Matrix
	unexpand        kernel.Matrix // L⁻¹, for L·Lᵀ = G
}

// surface is the likelihood over the models with s statistical factors and the given exposures.
// Each evaluation costs one product with S.
type surface struct {
	algebra
	moments *Moments
	s, k    int

	// To evaluate a model, set the first s rows of z to C₂, and specific to R. The other rows of z are U.
	z, specific kernel.Matrix

	precision, w, product kernel.Matrix // R⁻¹, W = Z·R⁻¹ and W·S
}

func newSurface(a algebra, moments *Moments, basis kernel.Matrix, s int) *surface {
	m, k := moments.Diagonal.Cols, s+basis.Rows
	f := &surface{
		algebra: a, moments: moments, s: s, k: k,
		z: a.matrix(k, m), specific: a.matrix(1, m),
		precision: a.matrix(1, m), w: a.matrix(k, m), product: a.matrix(k, m),
	}
	f.z.Slice(s, k).Copy(basis)
	return f
}

func (f *surface) newPoint() *point {
	m := f.z.Cols
	return &point{
		statistical: f.matrix(f.s, m), specific: f.matrix(1, m),
		nextLoadings: f.matrix(f.k, m), nextSpecific: f.matrix(1, m),
	}
}

// evaluate fills p with the model whose loadings are T·Z, where mix gives the upper triangular T from
// N = Z·R⁻¹·Zᵀ and Q = W·S·Wᵀ. The likelihood is NaN if the arithmetic broke down.
func (f *surface) evaluate(p *point, mix func(n, q kernel.Matrix) kernel.Matrix) {
	p.specific.Copy(f.specific)
	invert(f.precision, f.specific)
	f.ScaleColumns(f.w, f.z, f.precision)
	f.moments.Mul(f.product, f.w)
	n, q := f.gram(f.z, f.w), f.gram(f.w, f.product)
	t := mix(n, q)
	f.Mul(p.statistical, t.Slice(0, f.s), f.z)
	p.fundamental = f.corner(t, f.s, f.s)

	// The E-step: the factors' posterior has covariance M⁻¹ and mean B·W·y, with M = I + T·N·Tᵀ and B = M⁻¹·T.
	m := f.sandwich(t, n)
	addToDiagonal(m, 1)
	root, logDet := f.whitener(m)
	mInverse := f.mul(f.transpose(root), root)
	b := f.mul(mInverse, t)
	bq := f.mul(b, q)
	explained := dot(bq.Data, t.Data)
	p.loglik = loglik(f.specific.Cols, sumOfLogs(f.specific.Row(0))+logDet,
		dot(f.moments.Diagonal.Row(0), f.precision.Row(0))-explained)

	g := f.mul(bq, f.transpose(b))
	addScaled(g, 1, mInverse)
	var logDetG float64
	if p.unexpand, logDetG = f.whitener(g); math.IsNaN(logDetG) {
		p.loglik = math.NaN()
	}
	f.maximise(p, f.mul(p.unexpand, b), n, q)
}

// maximise is the M-step. With no exposures to obey, the next loadings would be gain·W·S. The fundamental rows H
// must lie in the span of U, so they give way to their weighted projection A·U, and the difference goes to R.
func (f *surface) maximise(p *point, gain, n, q kernel.Matrix) {
	s, k := f.s, f.k
	f.Mul(p.nextLoadings, gain, f.product)
	explained := p.nextSpecific
	f.ColumnDots(explained, p.nextLoadings, p.nextLoadings)

	root := f.looseWhitener(f.corner(n, s, s))
	p.nextFundamental = f.mul(f.mul(f.corner(f.mul(gain, q), s, s), f.transpose(root)), root)
	unexplained := f.precision // no longer needed
	miss, negated := p.nextLoadings.Slice(s, k), f.matrix(k-s, k-s)
	addScaled(negated, -1, p.nextFundamental)
	f.MulAdd(miss, negated, f.z.Slice(s, k))
	f.ColumnDots(unexplained, miss, miss)

	next, back := p.nextSpecific.Row(0), unexplained.Row(0)
	for i, variance := range f.moments.Diagonal.Row(0) {
		next[i] = atLeast(variance-next[i]+back[i], FloorShare*variance)
	}
}

// bestMix returns the T that maximises the likelihood for the present R and span of Z: Tᵀ·T = N⁻¹·Q·N⁻¹ − N⁻¹.
// Any such covariance is a model of our form, so A, the lengths of the statistical factors and their overlap with
// the exposures need no iterating. Those are the directions in which plain EM is slowest.
func (f *surface) bestMix(n, q kernel.Matrix) kernel.Matrix {
	root := f.looseWhitener(n)
	excess := f.sandwich(root, q)
	addToDiagonal(excess, -1)
	if l, ok := f.cholesky(f.sandwich(f.transpose(root), excess)); ok {
		return f.transpose(l)
	}
	// Some direction varies less than R alone implies. It keeps a trace of variance, so that it can still turn.
	const trace = 1e-8
	values, vectors := f.eigen(excess)
	for i, value := range values {
		scale(vectors.Row(i), math.Sqrt(atLeast(value, trace)))
	}
	return f.triangularise(f.mul(vectors, root))
}

// loglik returns the Gaussian log-likelihood per period from ln|Ω| and tr(Ω⁻¹·S).
func loglik(assets int, logDet, trace float64) float64 {
	return -0.5 * (float64(assets)*math.Log(2*math.Pi) + logDet + trace)
}

func invert(dst, row kernel.Matrix) {
	inverse := dst.Row(0)
	for i, v := range row.Row(0) {
		inverse[i] = 1 / v
	}
}

// atLeast is max without its care for NaN and signed zeros, which is slow in a loop over assets.
func atLeast(v, floor float64) float64 {
	if v > floor {
		return v
	}
	return floor
}
