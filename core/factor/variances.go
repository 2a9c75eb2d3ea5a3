package factor

import (
	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Model returns the model that g was made from.
func (g *Gaussian) Model() *risk.Model { return g.model }

// Variances sets assets, one row, to the diagonal of Ω, and portfolios[p] to wᵀ·Ω·w for row p of weights.
func (g *Gaussian) Variances(e *kernel.Engine, assets kernel.Matrix, portfolios []float64, weights kernel.Matrix) {
	a := newAlgebra(e)
	defer a.close()
	clear(portfolios)
	if g.full != nil {
		for i := range g.size {
			assets.Data[i] = g.model.Covariance.At(i, i)
		}
		a.addSquaredProjections(portfolios, 1, weights, g.full.u.Slice(0, g.size))
		return
	}
	loadings, specific := a.loadingsOf(g.model, g.root), a.matrix(1, g.size)
	copy(specific.Data, g.model.Specific)
	a.ColumnDots(assets, loadings, loadings)
	floats.Add(assets.Row(0), g.model.Specific)
	a.weightedSquares(portfolios, weights, specific)
	a.addSquaredProjections(portfolios, 1, weights, loadings)
}

// SumVariances sets dst[i] to the variance of the sum of the assets groups[i], which must be ascending.
// Unlike a row of weights, a group costs only as much as it has members.
func (g *Gaussian) SumVariances(e *kernel.Engine, dst []float64, groups [][]int) {
	clear(dst)
	if g.full != nil {
		upper := g.model.Covariance.RawSymmetric()
		for group, members := range groups {
			for n, i := range members {
				row := upper.Data[i*upper.Stride:]
				dst[group] += row[i]
				for _, j := range members[n+1:] {
					dst[group] += 2 * row[j]
				}
			}
		}
		return
	}
	a := newAlgebra(e)
	defer a.close()
	exposures := a.matrix(len(groups), g.root.Rows)
	for group, members := range groups {
		sum, specific := exposures.Row(group), 0.0
		for _, i := range members {
			specific += g.model.Specific[i]
			if len(sum) > 0 {
				floats.Add(sum, g.model.Exposures.RawRowView(i))
			}
		}
		dst[group] = specific
	}
	a.addSquaredProjections(dst, 1, exposures, g.root)
}

// InverseForms sets dst[p] = xᵀ·Ω⁻¹·x for row p of x.
func (g *Gaussian) InverseForms(e *kernel.Engine, dst []float64, x kernel.Matrix) {
	a := newAlgebra(e)
	defer a.close()
	if g.full != nil {
		white, squares := a.transpose(x), a.matrix(1, x.Rows)
		g.full.whiten(a, white)
		a.ColumnDots(squares, white, white)
		copy(dst, squares.Row(0))
		return
	}
	a.weightedSquares(dst, x, g.precision)
	a.addSquaredProjections(dst, -1, x, g.v)
}

// InverseDiagonal sets dst, one row, to the diagonal of Ω⁻¹. The model must be in factor form.
func (g *Gaussian) InverseDiagonal(e *kernel.Engine, dst kernel.Matrix) {
	e.ColumnDots(dst, g.v, g.v)
	floats.SubTo(dst.Row(0), g.precision.Row(0), dst.Row(0))
}

// weightedSquares sets dst[p] = Σᵢ weights[0, i]·x[p, i]².
func (a algebra) weightedSquares(dst []float64, x, weights kernel.Matrix) {
	scaled := a.matrix(1, x.Cols) // a row at a time stays in the cache
	for p := range dst {
		a.ScaleColumns(scaled, x.Slice(p, p+1), weights)
		dst[p] = floats.Dot(scaled.Row(0), x.Row(p))
	}
}

// addSquaredProjections adds sign·‖onto·x‖² to dst[p], for row p of x.
func (a algebra) addSquaredProjections(dst []float64, sign float64, x, onto kernel.Matrix) {
	projections := a.matrix(x.Rows, onto.Rows)
	a.MulT(projections, x, onto)
	for p := range dst {
		dst[p] += sign * kernel.Dot(projections.Row(p), projections.Row(p))
	}
}
