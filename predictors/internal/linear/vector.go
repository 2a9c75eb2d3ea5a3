package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// times returns x·w, in the only row of dst.
func times(e *kernel.Engine, dst, x kernel.Matrix, w []float64) []float64 {
	row := kernel.NewMatrix(1, len(w))
	copy(row.Row(0), w)
	e.MulT(dst, row, x)
	return dst.Row(0)
}

// reject takes from v its part along each of some orthonormal vectors.
func reject(v []float64, basis [][]float64) {
	for _, u := range basis {
		floats.AddScaled(v, -kernel.LongDot(u, v), u)
	}
}

// extend adds to an orthonormal basis the part of v that is new, and keeps v.
func extend(basis [][]float64, v []float64) [][]float64 {
	reject(v, basis)
	floats.Scale(1/math.Sqrt(kernel.LongDot(v, v)), v)
	return append(basis, v)
}
