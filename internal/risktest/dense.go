package risktest

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
)

// Moments returns S = Σ wₜ·yₜ·yₜᵀ / Σ wₜ.
func Moments(returns *mat.Dense, memory risk.Memory) *mat.SymDense {
	periods, assets := returns.Dims()
	s, total := mat.NewSymDense(assets, nil), 0.0
	for t := range periods {
		age := periods - 1 - t
		weight := math.Pow(0.5, float64(age)/cmp.Or(memory.HalfLife, 200))
		if memory.Window > 0 {
			weight = float64(min(1, max(0, memory.Window-age)))
		}
		s.SymRankOne(s, weight, returns.RowView(t))
		total += weight
	}
	s.ScaleSym(1/total, s)
	return s
}

// Loglik returns −½·[m·ln 2π + ln|Ω| + tr(Ω⁻¹·S)].
func Loglik(omega, s mat.Matrix) float64 {
	assets, _ := omega.Dims()
	logDet, _ := mat.LogDet(omega)
	return -0.5 * (float64(assets)*math.Log(2*math.Pi) + logDet + mat.Trace(Mul(Inverse(omega), s)))
}

// Score returns the log-likelihood of one period's returns.
func Score(omega mat.Matrix, y mat.Vector) float64 { return Loglik(omega, Mul(y, y.T())) }

// Mul returns the product of two or more matrices.
func Mul(factors ...mat.Matrix) *mat.Dense {
	product := mat.DenseCopyOf(factors[0])
	for _, factor := range factors[1:] {
		var next mat.Dense
		next.Mul(product, factor)
		product = &next
	}
	return product
}

// Inverse returns a⁻¹, and panics if a is singular.
func Inverse(a mat.Matrix) *mat.Dense {
	var inverse mat.Dense
	if err := inverse.Inverse(a); err != nil {
		panic(err)
	}
	return &inverse
}

// Plus returns a + factor·b.
func Plus(a mat.Matrix, factor float64, b mat.Matrix) *mat.Dense {
	var sum mat.Dense
	sum.Apply(func(i, j int, v float64) float64 { return v + factor*b.At(i, j) }, a)
	return &sum
}

// Diagonal returns a with zeros off its diagonal.
func Diagonal(a mat.Matrix) *mat.DiagDense {
	var d mat.DiagDense
	d.DiagFrom(a)
	return &d
}

// Identity returns the identity matrix of size n.
func Identity(n int) *mat.DiagDense {
	identity := mat.NewDiagDense(n, nil)
	for i := range n {
		identity.SetDiag(i, 1)
	}
	return identity
}
