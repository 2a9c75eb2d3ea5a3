package factortest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// alpha regresses returns on a constant and the benchmarks' returns, over the periods that all of them cover.
func (s Settings) alpha(returns []float64, benchmarks [][]float64) (alpha Estimate, betas []Estimate) {
	k := len(benchmarks) + 1
	var design, y []float64
	for t, r := range returns {
		row := []float64{1}
		for _, benchmark := range benchmarks {
			row = append(row, benchmark[t])
		}
		if !slices.ContainsFunc(row, math.IsNaN) {
			design, y = append(design, row...), append(y, r)
		}
	}
	estimates, n := slices.Repeat([]Estimate{s.estimate(nil)}, k), len(y)
	if n < 2*k {
		return estimates[0], estimates[1:]
	}
	x := mat.NewDense(n, k, design)
	var svd mat.SVD
	if !svd.Factorize(x, mat.SVDThin) || svd.Rank(1e-8) < k {
		return estimates[0], estimates[1:]
	}
	var u, v, weights mat.Dense // the coefficients are weights·y
	svd.UTo(&u)
	svd.VTo(&v)
	singular := svd.Values(nil)
	v.Apply(func(_, j int, value float64) float64 { return value / singular[j] }, &v)
	weights.Mul(&v, u.T())

	coefficients, influence := make([]float64, k), make([]float64, n)
	for j := range k {
		coefficients[j] = kernel.Dot(weights.RawRowView(j), y)
	}
	// A coefficient is the mean of its periods' influences, and its Newey-West error is that mean's.
	for j := range k {
		for t := range n {
			influence[t] = coefficients[j] + float64(n)*weights.At(j, t)*(y[t]-kernel.Dot(x.RawRowView(t), coefficients))
		}
		estimates[j] = s.estimate(influence)
	}
	return estimates[0], estimates[1:]
}
