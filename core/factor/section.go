package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Section is the regression of one period's returns on exposures, by weighted least squares.
type Section struct {
	Exposures kernel.Matrix // k×m
	Returns   []float64     // NaN leaves an asset out
	Weights   []float64     // nil is equal

	// Constraints are vectors c, with no negative element and on separate factors, for which cᵀ·f must be zero.
	Constraints [][]float64
}

// Solve sets f to the factor returns. That of a factor which no asset has, or which depends on earlier ones, is NaN.
// Many goroutines may share an engine that is Serial.
func (s Section) Solve(e *kernel.Engine, f []float64) {
	a := newAlgebra(e)
	defer a.close()
	k, m := s.Exposures.Rows, s.Exposures.Cols
	weights, returns, cross := a.matrix(1, m), a.matrix(1, m), a.matrix(1, k)
	for i, y := range s.Returns[:m] {
		if math.IsNaN(y) {
			continue
		}
		if returns.Data[i], weights.Data[i] = y, 1; s.Weights != nil {
			weights.Data[i] = s.Weights[i]
		}
	}
	weighted := a.scaled(s.Exposures, weights)
	gram := a.gram(weighted, s.Exposures)
	a.MulT(cross, returns, weighted)

	// Each constraint's largest factor is written in terms of the others.
	var eliminated []int
	substitution := a.matrix(k, k)
	addToDiagonal(substitution, 1)
	for _, c := range s.Constraints {
		if largest := floats.MaxIdx(c); c[largest] > 0 {
			eliminated = append(eliminated, largest)
			floats.AddScaled(substitution.Row(largest), -1/c[largest], c)
			substitution.Set(largest, largest, 0)
		}
	}
	if eliminated != nil {
		gram, cross = a.sandwich(a.transpose(substitution), gram), a.mul(cross, substitution)
	}
	invertIndependent(gram)
	free := a.mul(cross, gram).Row(0)
	for j := range k {
		if f[j] = free[j]; gram.At(j, j) == 0 {
			f[j] = math.NaN()
		}
	}
	for _, j := range eliminated {
		f[j] = kernel.Dot(substitution.Row(j), free)
	}
}

// Residuals returns y − f·B for returns y, n×m, factor returns f, n×k, and exposures B, k×m.
// An unknown factor return counts as zero.
func Residuals(e *kernel.Engine, returns, factorReturns, exposures kernel.Matrix) kernel.Matrix {
	residuals, negated := returns.Clone(), zeroUnknown(factorReturns)
	scale(negated.Data, -1)
	e.MulAdd(residuals, negated, exposures)
	return residuals
}
