package qp

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

var errIndefinite = errors.New("the risk model's covariance is not finite and positive semidefinite")

// loadings returns F, for which Σ = Fᵀ·F + diag(Specific), above the given number of rows of zeros.
func loadings(e *kernel.Engine, model *risk.Model, spare int) (kernel.Matrix, error) {
	covariance := model.Covariance
	if covariance == nil {
		if covariance = model.FactorCovariance; model.Exposures == nil {
			return kernel.NewMatrix(spare, model.Size()), nil
		}
	}
	r, err := root(e, covariance)
	if err != nil {
		return r, err
	}
	f := kernel.NewMatrix(r.Rows+spare, model.Size())
	if model.Covariance != nil {
		f.Copy(r)
		return f, nil
	}
	exposures := kernel.NewMatrix(r.Cols, f.Cols)
	exposures.Transpose(kernel.View(model.Exposures))
	e.Mul(f.Slice(0, r.Rows), r, exposures)
	return f, nil
}

// root returns R with Rᵀ·R = s, and as many rows as s has rank.
// It works on correlations, so that what counts as zero does not depend on any variable's unit.
func root(e *kernel.Engine, s *mat.SymDense) (kernel.Matrix, error) {
	n := s.SymmetricDim()
	deviations := make([]float64, n)
	for i := range n {
		if deviations[i] = math.Sqrt(s.At(i, i)); deviations[i] == 0 {
			deviations[i] = 1
		}
	}
	c := elimination{e: e, m: correlations(s, deviations)}
	r := c.m
	if c.eliminate(n, 1e-8) {
		for i := range n {
			clear(r.Row(i)[:i])
		}
	} else if r = pivotedRoot(correlations(s, deviations)); !squaresTo(e, r, correlations(s, deviations)) {
		return r, errIndefinite
	}
	for i := range r.Rows {
		floats.Mul(r.Row(i), deviations)
	}
	return r, nil
}

// correlations returns the upper triangle of s, scaled.
func correlations(s *mat.SymDense, deviations []float64) kernel.Matrix {
	raw := s.RawSymmetric()
	c := reshape(kernel.Matrix{}, raw.N, raw.N)
	for i := range raw.N {
		row := c.Row(i)[i:]
		floats.Scale(1/deviations[i], floats.DivTo(row, raw.Data[i*raw.Stride:][i:raw.N], deviations[i:]))
	}
	return c
}

// pivotedRoot is the root of a singular matrix, which it destroys.
func pivotedRoot(c kernel.Matrix) kernel.Matrix {
	n := c.Rows
	order := make([]int, n)
	upper := blas64.Symmetric{N: n, Stride: c.Stride, Data: c.Data, Uplo: blas.Upper}
	_, rank, _ := lapack64.Pstrf(upper, order, 1e-13, make([]float64, 2*n))
	r := kernel.NewMatrix(rank, n)
	for i := range rank {
		for j := i; j < n; j++ {
			r.Set(i, order[j], c.At(i, j))
		}
	}
	return r
}

// squaresTo reports whether rᵀ·r is c, but for what rounding a file to eight digits would explain.
func squaresTo(e *kernel.Engine, r, c kernel.Matrix) bool {
	square := kernel.NewMatrix(c.Rows, c.Rows)
	e.TMulAdd(square, r, r)
	for i := range c.Rows {
		if !(apart(square.Row(i)[i:], c.Row(i)[i:]) <= 1e-7*float64(c.Rows)) {
			return false
		}
	}
	return true
}
