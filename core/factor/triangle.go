package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// blockRows is the height of a block of a triangle: a multiple of the kernel's strip, and two of its tallest tiles.
const blockRows = 24

// triangle is the Cholesky factor U of a full covariance, Uᵀ·U = Ω, computed a block of rows at a time on the kernel.
// Left of the diagonal, u holds only rounding errors, which nothing reads.
type triangle struct {
	u         kernel.Matrix   // has a spare row below it, so that views of its right part are valid matrices
	whiteners []kernel.Matrix // for each block: the inverse of the transpose of its square on the diagonal
}

// newTriangle returns the factor and ln|Ω|, which is NaN unless Ω is finite and positive definite.
func newTriangle(e *kernel.Engine, omega *mat.SymDense) (*triangle, float64) {
	a, raw := newAlgebra(e), omega.RawSymmetric()
	defer a.close()
	t, logDet, free := &triangle{u: kernel.NewMatrix(raw.N+1, raw.N)}, 0.0, a.scope()
	for first := 0; first < raw.N && !math.IsNaN(logDet); first += blockRows {
		free()
		end := min(first+blockRows, raw.N)
		block := a.matrix(end-first, raw.N-first)
		for i := range block.Rows {
			copy(block.Row(i)[i:], raw.Data[(first+i)*raw.Stride+first+i:])
		}
		a.TMulAdd(block, t.negatedAbove(a, first, end), t.part(0, first, first))
		square := a.matrix(block.Rows, block.Rows)
		for i := range square.Rows {
			for j := range i + 1 {
				block.Set(i, j, block.At(j, i))
				square.Set(i, j, block.At(j, i))
			}
		}
		whitener, blockLogDet := a.whitener(square)
		a.Mul(t.part(first, end, first), whitener, block)
		t.whiteners, logDet = append(t.whiteners, whitener.Clone()), logDet+blockLogDet
	}
	return t, logDet
}

// part views the rows from, …, to−1 of U, from a column on.
func (t *triangle) part(from, to, col int) kernel.Matrix {
	return kernel.Matrix{Rows: to - from, Cols: t.u.Cols - col, Stride: t.u.Stride, Data: t.u.Data[from*t.u.Stride+col:]}
}

// negatedAbove returns minus the part of U above the square of a block.
func (t *triangle) negatedAbove(a algebra, first, end int) kernel.Matrix {
	above := a.matrix(first, end-first)
	for i := range first {
		floats.ScaleTo(above.Row(i), -1, t.u.Row(i)[first:end])
	}
	return above
}

// whiten replaces x, with a row for each asset, by U⁻ᵀ·x.
func (t *triangle) whiten(a algebra, x kernel.Matrix) {
	free := a.scope()
	for b, whitener := range t.whiteners {
		first, end := b*blockRows, b*blockRows+whitener.Rows
		block := a.corner(x.Slice(first, end), 0, 0)
		a.TMulAdd(block, t.negatedAbove(a, first, end), x.Slice(0, first))
		a.Mul(x.Slice(first, end), whitener, block)
		free()
	}
}

// solve replaces y by Ω⁻¹·y.
func (t *triangle) solve(y []float64) {
	for i := range y {
		row := t.u.Row(i)
		y[i] /= row[i]
		floats.AddScaled(y[i+1:], -y[i], row[i+1:])
	}
	for i := len(y) - 1; i >= 0; i-- {
		row := t.u.Row(i)
		y[i] = (y[i] - floats.Dot(y[i+1:], row[i+1:])) / row[i]
	}
}
