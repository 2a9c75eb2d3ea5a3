package factor

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// FloorShare is the least share of an asset's variance that a model leaves as specific. Without a floor,
// two identical columns would send the likelihood to infinity.
const FloorShare = 1e-4

// surface is the likelihood over the models with s statistical factors and the given exposures, for complete returns
// or for ragged ones. Each method evaluates one model into next, at the cost of one product with the data.
// The likelihood is NaN if the arithmetic broke down.
type surface interface {
	// begin evaluates the model that the frame is set to.
	begin(next *point)
	// leap does the same for a frame set some way from another point's base.
	leap(next, from *point)
	// step evaluates the plain EM step from a point, which can be lower only by rounding.
	step(next, from *point)
}

// frame is what both surfaces share.
type frame struct {
	algebra
	moments *Moments
	s, k    int

	// To set a model, set the first s rows of z to C₂, and specific to R. The other rows of z are U,
	// an orthonormal basis of the exposures.
	z, specific kernel.Matrix
	// guess is the covariance of the factors along U, as far as a start knows it.
	guess kernel.Matrix

	precision kernel.Matrix // room for R⁻¹
}

func newFrame(a algebra, moments *Moments, basis kernel.Matrix, s int) *frame {
	m, k := moments.Diagonal.Cols, s+basis.Rows
	f := &frame{algebra: a, moments: moments, s: s, k: k, z: a.matrix(k, m), specific: a.matrix(1, m)}
	f.precision = a.matrix(1, m)
	f.z.Slice(s, k).Copy(basis)
	return f
}

func (f *frame) surface() surface {
	if f.moments.gaps != nil {
		return raggedSurface{f}
	}
	return completeSurface{f, f.matrix(f.k, f.z.Cols), f.matrix(f.k, f.z.Cols)}
}

// point is a model whose likelihood is known, with the way up from it.
type point struct {
	loglik      float64
	statistical kernel.Matrix // C₂, s×m
	fundamental kernel.Matrix // A, r×r: the loadings are A·U
	specific    kernel.Matrix // R, 1×m

	// base is C₂ once the factors are given the covariance that the data show, and scaled back to I.
	// The EM step leads from there to the next C₂ and R.
	base, nextStatistical, nextSpecific kernel.Matrix
	nextFundamental                     kernel.Matrix // the A that goes with them

	plain kernel.Matrix // k×k: what the surface needs to take the step without that rescaling
}

func (f *frame) newPoint() *point {
	m, r := f.z.Cols, f.k-f.s
	p := &point{
		statistical: f.matrix(f.s, m), fundamental: f.matrix(r, r), specific: f.matrix(1, m),
		nextStatistical: f.matrix(f.s, m), nextFundamental: f.matrix(r, r), nextSpecific: f.matrix(1, m),
		plain: f.matrix(f.k, f.k),
	}
	p.base = p.statistical
	if f.moments.gaps != nil {
		p.base = f.matrix(f.s, m)
	}
	return p
}

// loadings returns [C₂; A·U].
func (f *frame) loadings(statistical, fundamental kernel.Matrix) kernel.Matrix {
	loadings := f.matrix(f.k, f.z.Cols)
	loadings.Copy(statistical)
	f.Mul(loadings.Slice(f.s, f.k), fundamental, f.z.Slice(f.s, f.k))
	return loadings
}

// bestMix returns the upper triangular T for which loadings T·Z have the greatest likelihood at the present R, given
// N = Z·R⁻¹·Zᵀ and Q = Z·R⁻¹·S·R⁻¹·Zᵀ: Tᵀ·T = N⁻¹·Q·N⁻¹ − N⁻¹.
// Any such T gives a model of our form, so A, the lengths of the statistical factors and their overlap with the
// exposures need no iterating. Those are the directions in which plain EM is slowest.
func (a algebra) bestMix(n, q kernel.Matrix) kernel.Matrix {
	root := a.looseWhitener(n)
	excess := a.sandwich(root, q)
	addToDiagonal(excess, -1)
	if l, ok := a.cholesky(a.sandwich(a.transpose(root), excess)); ok {
		return a.transpose(l)
	}
	// Some direction varies less than R alone implies. It keeps a trace of variance, so that it can still turn.
	const trace = 1e-7
	values, vectors := a.eigen(excess)
	for i, value := range values {
		scale(vectors.Row(i), math.Sqrt(atLeast(value, trace)))
	}
	return a.triangularise(a.mul(vectors, root))
}

// loglik returns the Gaussian log-likelihood per period from ln|Ω| and tr(Ω⁻¹·S).
func loglik(assets, logDet, trace float64) float64 {
	return -0.5 * (assets*math.Log(2*math.Pi) + logDet + trace)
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
