package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Project regresses each period's returns on an orthonormal basis U, r×m, by ordinary least squares. It returns the
// covariance X of the slopes, and each asset's mean squared residual, or the floor if that is more.
func (m *Moments) Project(u kernel.Matrix) (covariance kernel.Matrix, specific []float64) {
	a := newAlgebra(m.engine)
	defer a.close()
	specific = make([]float64, u.Cols)
	if m.gaps == nil {
		covariance = a.projectComplete(m, u, specific)
	} else {
		covariance = a.projectRagged(m, u, specific)
	}
	for i, variance := range m.Diagonal.Row(0) {
		specific[i] = atLeast(specific[i], FloorShare*variance)
	}
	return covariance.Clone(), specific
}

// projectComplete has X = U·S·Uᵀ, and R = diag(S − 2·Uᵀ·U·S + Uᵀ·X·U).
func (a algebra) projectComplete(m *Moments, u kernel.Matrix, specific []float64) kernel.Matrix {
	us, cross, fitted := a.matrix(u.Rows, u.Cols), a.matrix(1, u.Cols), a.matrix(1, u.Cols)
	m.Mul(us, u)
	x := a.gram(u, us)
	a.ColumnDots(cross, u, us)
	a.ColumnDots(fitted, u, a.mul(x, u))
	for i, variance := range m.Diagonal.Row(0) {
		specific[i] = variance - 2*cross.Data[i] + fitted.Data[i]
	}
	return x
}

// projectRagged takes least squares as the posterior under equal, vanishing specific variances. A slope that
// a period's assets cannot tell, as of an industry with none observed, then comes out as zero and uncertain.
func (a algebra) projectRagged(m *Moments, u kernel.Matrix, specific []float64) kernel.Matrix {
	const sharpness = 1e6 // of the data over the prior: the bias is its inverse, and rounding grows as its square
	variance := floats.Min(m.Diagonal.Row(0))
	loadings, precision := a.corner(u, 0, 0), a.matrix(1, u.Cols)
	scale(loadings.Data, math.Sqrt(variance))
	floats.AddConst(sharpness/variance, precision.Row(0))
	slopes := a.infer(m.gaps, m.weights.Row(0), loadings, precision, true)
	_, residuals := a.gradient(slopes, m, loadings)
	floats.DivTo(specific, residuals.Row(0), m.gaps.coverage.Row(0))
	a.addSpans(m, slopes, loadings, 0, specific)

	// Those zeros are missing values, so each direction's variance is scaled up by the weight that it was seen in.
	x := a.corner(slopes.moments, 0, 0)
	floats.Sub(x.Data, slopes.uncertainty.Data)
	unseen, directions := a.eigen(slopes.uncertainty)
	stretched := a.corner(directions, 0, 0)
	for i, share := range unseen {
		const leastSeen = 1e-3
		scale(stretched.Row(i), math.Sqrt(variance/max(1-share, leastSeen)))
	}
	return a.sandwich(a.mul(a.transpose(directions), stretched), x)
}
