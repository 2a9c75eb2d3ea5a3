package qp

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// vector returns n zeros that asRow can view as a matrix.
func vector(n int) []float64 { return kernel.NewMatrix(1, n).Data[:n] }

// asRow views a vector, or its beginning up to a multiple of eight, as a matrix of one row.
func asRow(x []float64) kernel.Matrix {
	stride := (len(x) + 7) &^ 7
	return kernel.Matrix{Rows: 1, Cols: len(x), Stride: stride, Data: x[:stride]}
}

// reshape returns a zero matrix, in m's memory if that is enough. It has a spare row below, so that views of its
// right part are valid matrices.
func reshape(m kernel.Matrix, rows, cols int) kernel.Matrix {
	stride := kernel.StrideFor(cols)
	if size := (rows + 1) * stride; size <= len(m.Data) {
		clear(m.Data[:size])
	} else {
		m = kernel.NewMatrix(rows+1, cols)
	}
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: m.Data}
}

// orAll returns x, or n copies of v if x is nil.
func orAll(x []float64, n int, v float64) []float64 {
	if x == nil {
		x = make([]float64, n)
		for i := range x {
			x[i] = v
		}
	}
	return x
}

func sumAbs(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += math.Abs(v)
	}
	return sum
}

func maxAbs(x []float64) float64 {
	most := 0.0
	for _, v := range x {
		if v = math.Abs(v); v > most {
			most = v
		}
	}
	return most
}

// apart returns ‖x−y‖₁.
func apart(x, y []float64) float64 {
	sum := 0.0
	for i, v := range y[:len(x)] {
		sum += math.Abs(x[i] - v)
	}
	return sum
}

func clamp(v, lower, upper float64) float64 { return min(max(v, lower), upper) }

// side returns the sign of the slope of |w−from| just above w.
func side(w, from float64) float64 { return math.Copysign(1, w-from+0) }
