package factor

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"hyfa.dev/hyfa/core/kernel"
)

// algebra does the k×k arithmetic between products. Unlike gonum's, its matrices may be empty.
type algebra struct {
	*kernel.Engine
	arena *arena // may be nil
}

// mul returns x·y.
func (a algebra) mul(x, y kernel.Matrix) kernel.Matrix {
	product := a.matrix(x.Rows, y.Cols)
	a.Mul(product, x, y)
	return product
}

// transpose returns xᵀ.
func (a algebra) transpose(x kernel.Matrix) kernel.Matrix {
	t := a.matrix(x.Cols, x.Rows)
	t.Transpose(x)
	return t
}

// gram returns x·yᵀ, which must be symmetric.
func (a algebra) gram(x, y kernel.Matrix) kernel.Matrix {
	product := a.matrix(x.Rows, y.Rows)
	a.Gram(product, x, y)
	return product
}

// sandwich returns x·s·xᵀ for a symmetric s.
func (a algebra) sandwich(x, s kernel.Matrix) kernel.Matrix {
	return a.mul(a.mul(x, s), a.transpose(x))
}

// scaled returns x with its columns multiplied by scale.
func (a algebra) scaled(x, scale kernel.Matrix) kernel.Matrix {
	result := a.matrix(x.Rows, x.Cols)
	a.ScaleColumns(result, x, scale)
	return result
}

// negated returns −x.
func (a algebra) negated(x kernel.Matrix) kernel.Matrix {
	result := a.corner(x, 0, 0)
	scale(result.Data, -1)
	return result
}

// corner returns a copy of x from element (row, col) to its bottom right.
func (a algebra) corner(x kernel.Matrix, row, col int) kernel.Matrix {
	part := a.matrix(x.Rows-row, x.Cols-col)
	for i := range part.Rows {
		copy(part.Row(i), x.Row(row + i)[col:])
	}
	return part
}

// cholesky returns the lower triangular L with L·Lᵀ = s, and whether s is positive definite.
// It is written out because gonum's takes several times as long at these sizes, and a step needs three.
func (a algebra) cholesky(s kernel.Matrix) (kernel.Matrix, bool) {
	l := a.matrix(s.Rows, s.Rows)
	for j := range s.Rows {
		done := l.Row(j)[:j]
		pivot := s.At(j, j) - kernel.Dot(done, done)
		if !(pivot > 0) || math.IsInf(pivot, 0) {
			return l, false
		}
		pivot = math.Sqrt(pivot)
		l.Set(j, j, pivot)
		for i, inverse := j+1, 1/pivot; i < s.Rows; i++ {
			row := l.Row(i)
			row[j] = (s.At(i, j) - kernel.Dot(done, row)) * inverse
		}
	}
	return l, true
}

// whitener returns L⁻¹ for L·Lᵀ = s, and ln|s|, which is NaN if s is not positive definite.
func (a algebra) whitener(s kernel.Matrix) (kernel.Matrix, float64) {
	l, ok := a.cholesky(s)
	if !ok {
		return l, math.NaN()
	}
	columns, diagonal := a.matrix(s.Rows, s.Rows), make([]float64, s.Rows)
	for i := range s.Rows {
		row := l.Row(i)
		diagonal[i] = row[i]
		inverse := 1 / row[i]
		for j := range i {
			column := columns.Row(j)
			column[i] = -kernel.Dot(row[j:i], column[j:]) * inverse
		}
		columns.Set(i, i, inverse)
	}
	return a.transpose(columns), 2 * SumOfLogs(diagonal)
}

// looseWhitener is whitener for a Gram matrix whose rows may be dependent. A ridge leaves those directions near zero.
func (a algebra) looseWhitener(gram kernel.Matrix) kernel.Matrix {
	const ridge, least = 1e-11, 1e-100
	ridged := a.corner(gram, 0, 0)
	for i := range ridged.Rows {
		ridged.Set(i, i, ridged.At(i, i)*(1+ridge)+least)
	}
	whitener, _ := a.whitener(ridged)
	return whitener
}

// eigen returns the eigenvalues of a symmetric s, largest first, and its eigenvectors as rows.
func (a algebra) eigen(s kernel.Matrix) ([]float64, kernel.Matrix) {
	n := s.Rows
	values, vectors := make([]float64, n), a.matrix(n, n)
	if n == 0 {
		return values, vectors
	}
	work, ascending := a.corner(s, 0, 0), make([]float64, n)
	upper := blas64.Symmetric{N: n, Stride: work.Stride, Data: work.Data, Uplo: blas.Upper}
	lapack64.Syev(lapack.EVCompute, upper, ascending, make([]float64, 3*n), 3*n)
	for i := range n {
		values[i] = ascending[n-1-i]
		for j := range n {
			vectors.Set(i, j, work.At(j, n-1-i))
		}
	}
	return values, vectors
}

// triangularise returns the upper triangular T, with no negative on its diagonal, for which Tᵀ·T = xᵀ·x.
func (a algebra) triangularise(x kernel.Matrix) kernel.Matrix {
	t, n := a.corner(x, 0, 0), x.Rows
	lapack64.Geqrf(t.Dense().RawMatrix(), make([]float64, n), make([]float64, n), n)
	for i := range n {
		clear(t.Row(i)[:i])
		scale(t.Row(i), math.Copysign(1, t.At(i, i)))
	}
	return t
}

func addToDiagonal(s kernel.Matrix, v float64) {
	for i := range s.Rows {
		s.Set(i, i, s.At(i, i)+v)
	}
}

func scale(x []float64, factor float64) {
	for i := range x {
		x[i] *= factor
	}
}

// SumOfLogs returns Σ ln xᵢ, with a logarithm only where the running product nears the end of its range.
// Each xᵢ must lie between 1e-150 and 1e150.
func SumOfLogs(x []float64) float64 {
	sum, product := 0.0, 1.0
	for _, v := range x {
		product *= v
		if product < 1e-150 || product > 1e150 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}

// quadratic returns xᵀ·s·x.
func quadratic(x []float64, s kernel.Matrix) float64 {
	sum := 0.0
	for i, v := range x {
		sum += v * kernel.Dot(x, s.Row(i))
	}
	return sum
}
