package linear

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// collinear is the share of a feature's variance under which what the others leave of it is taken for rounding.
const collinear = 1e-12

// cholesky is the factor of a symmetric matrix that may be singular. Its pivots are chosen as if the diagonal were all
// ones, so the rank does not depend on the features' units.
type cholesky struct {
	matrix      kernel.Matrix
	lower       kernel.Matrix // a row for each of the matrix's, and a column for each pivot
	independent []int         // the pivots
	dependent   []int
}

// newCholesky makes room for the first rows and columns of a matrix.
func newCholesky(size int) *cholesky { return &cholesky{lower: kernel.NewMatrix(size, size)} }

// factor takes the given rows and columns of a matrix, with a shift added to the diagonal.
func (c *cholesky) factor(matrix kernel.Matrix, rows []int, shift float64) {
	c.matrix, c.independent, c.dependent = matrix, c.independent[:0], append(c.dependent[:0], rows...)
	left, weight := make([]float64, c.lower.Rows), make([]float64, c.lower.Rows)
	for _, i := range rows {
		if left[i] = matrix.At(i, i) + shift; left[i] > 0 {
			weight[i] = 1 / left[i]
		}
	}
	for k := range rows {
		best, most := -1, collinear
		for place, i := range c.dependent {
			if share := left[i] * weight[i]; share > most {
				best, most = place, share
			}
		}
		if best < 0 {
			return
		}
		j := c.dependent[best]
		c.independent, c.dependent = append(c.independent, j), slices.Delete(c.dependent, best, best+1)
		pivot, column := c.lower.Row(j), matrix.Row(j)
		pivot[k] = math.Sqrt(left[j])
		inverse := 1 / pivot[k]
		for _, i := range c.dependent {
			row := c.lower.Row(i)
			row[k] = (column[i] - kernel.LongDot(pivot[:k], row)) * inverse
			left[i] -= row[k] * row[k]
		}
	}
}

// solve returns the solution for a right-hand side that is 0 in all but the independent rows.
func (c *cholesky) solve(right []float64) []float64 {
	z, x := make([]float64, len(c.independent)), make([]float64, c.lower.Rows)
	for k, j := range c.independent {
		row := c.lower.Row(j)
		z[k] = (right[j] - kernel.LongDot(z[:k], row)) / row[k]
	}
	for k, j := range slices.Backward(c.independent) {
		row := c.lower.Row(j)
		x[j] = z[k] / row[k]
		for i, v := range row[:k] {
			z[i] -= v * x[j]
		}
	}
	return x
}

// null returns the vector that the matrix takes to 0, with −1 in a dependent row and 0 in the other ones.
func (c *cholesky) null(j int) []float64 {
	v := c.solve(c.matrix.Row(j))
	v[j] = -1
	return v
}

// shortest returns the solution of least length.
func (c *cholesky) shortest(right []float64) []float64 {
	var nulls [][]float64
	for _, j := range c.dependent {
		nulls = extend(nulls, c.null(j))
	}
	x := c.solve(right)
	reject(x, nulls)
	return x
}

// upTo returns 0, …, n−1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
