package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// dot is floats.Dot with an order of sums that does not depend on where the slices lie in memory. b may be longer.
func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	i := 0
	for ; i < len(a)-3; i += 4 {
		s0, s1, s2, s3 = s0+a[i]*b[i], s1+a[i+1]*b[i+1], s2+a[i+2]*b[i+2], s3+a[i+3]*b[i+3]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + (s2 + s3)
}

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
		floats.AddScaled(v, -dot(u, v), u)
	}
}

// extend adds to an orthonormal basis the part of v that is new, and keeps v.
func extend(basis [][]float64, v []float64) [][]float64 {
	reject(v, basis)
	floats.Scale(1/math.Sqrt(dot(v, v)), v)
	return append(basis, v)
}
