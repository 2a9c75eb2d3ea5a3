package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// invertIndependent replaces the Gram matrix of some regressors by its inverse. It leaves out each regressor that is
// zero or depends on earlier ones: that one's row and column become zero.
func invertIndependent(gram kernel.Matrix) {
	const negligible = 1e-10 // of a regressor's sum of squares
	sizes := make([]float64, gram.Rows)
	for j := range sizes {
		sizes[j] = gram.At(j, j)
	}
	for j, size := range sizes {
		row, pivot := gram.Row(j), gram.At(j, j)
		inverse := 0.0
		if pivot > negligible*size && size > 0 {
			inverse = 1 / pivot
		}
		row[j] = 1
		scale(row, inverse)
		for i := range gram.Rows {
			if other := gram.Row(i); i != j && other[j] != 0 {
				share := other[j]
				other[j] = 0
				floats.AddScaled(other, -share, row)
			}
		}
	}
}

// unknown returns a matrix of NaN.
func unknown(rows, cols int) kernel.Matrix {
	m := kernel.NewMatrix(rows, cols)
	for t := range rows {
		floats.AddConst(math.NaN(), m.Row(t))
	}
	return m
}

// zeroUnknown returns a copy of m with zero for NaN.
func zeroUnknown(m kernel.Matrix) kernel.Matrix {
	known := m.Clone()
	for i, v := range known.Data {
		if math.IsNaN(v) {
			known.Data[i] = 0
		}
	}
	return known
}
