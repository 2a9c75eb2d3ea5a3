package qp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// panel is the number of rows that are eliminated without the kernel. Views must start on a multiple of it.
const panel = 8

// elimination is a Cholesky factorisation Uᵀ·U that may stop early. It reads only the upper triangle.
type elimination struct {
	e       *kernel.Engine
	m       kernel.Matrix // from reshape; columns beyond the square are right-hand sides
	negated kernel.Matrix
}

// eliminate replaces the first rows of m by those of U, and the others by their Schur complement.
// It reports whether every pivot was above least.
func (c *elimination) eliminate(pivots int, least float64) bool {
	return c.sweep(0, c.m.Rows, pivots, least)
}

// sweep finishes the rows from, …, to−1, from which all earlier pivots have been removed.
func (c *elimination) sweep(from, to, pivots int, least float64) bool {
	if from >= pivots {
		return true
	}
	if to-from <= panel {
		for i := from; i < min(to, pivots); i++ {
			row := c.m.Row(i)
			if !(row[i] > least) {
				return false
			}
			floats.Scale(1/math.Sqrt(row[i]), row[i:])
			for j := i + 1; j < to; j++ {
				floats.AddScaled(c.m.Row(j)[j:], -row[j], row[j:])
			}
		}
		return true
	}
	middle := from + max(panel, (to-from)/2/panel*panel)
	if !c.sweep(from, middle, pivots, least) {
		return false
	}
	done := min(middle, pivots)
	const band = 12 * panel // narrow enough to skip most of the lower triangle
	for first := middle; first < to; first += band {
		end := min(first+band, to)
		c.negated = reshape(c.negated, done-from, end-first)
		for i := from; i < done; i++ {
			floats.ScaleTo(c.negated.Row(i-from), -1, c.m.Row(i)[first:end])
		}
		c.e.TMulAdd(c.part(first, end, first), c.negated, c.part(from, done, first))
	}
	return c.sweep(middle, to, pivots, least)
}

// part views the rows from, …, to−1, from a column on.
func (c *elimination) part(from, to, col int) kernel.Matrix {
	return kernel.Matrix{Rows: to - from, Cols: c.m.Cols - col, Stride: c.m.Stride, Data: c.m.Data[from*c.m.Stride+col:]}
}

// substitute sets the first elements of x, which has one for each column, so that the pivots' rows times x are zero.
func (c *elimination) substitute(x []float64, pivots int) {
	for i := pivots - 1; i >= 0; i-- {
		row := c.m.Row(i)
		x[i] = -floats.Dot(row[i+1:], x[i+1:]) / row[i]
	}
}
