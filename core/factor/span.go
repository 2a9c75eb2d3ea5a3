package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Span is the space that some exposures span. Working in it takes the place of pseudo-inverses: exposures may be
// dependent, as a market column is beside all the industries, or zero, as an empty industry is.
type Span struct {
	Basis   kernel.Matrix // r×m, orthonormal rows
	Recipes kernel.Matrix // r×f: Basis = Recipes·exposures
}

// NewSpan returns the span of the rows of exposures, f×m.
func NewSpan(e *kernel.Engine, exposures kernel.Matrix) Span {
	const negligible = 1e-11 // of the largest eigenvalue of the exposures' cosines
	a := algebra{Engine: e}
	cosines := a.gram(exposures, exposures)
	scales := normalise(cosines)
	values, vectors := a.eigen(cosines)
	rank := 0
	for rank < len(values) && values[rank] > negligible*values[0] {
		floats.Mul(vectors.Row(rank), scales)
		scale(vectors.Row(rank), 1/math.Sqrt(values[rank]))
		rank++
	}
	recipes := vectors.Slice(0, rank)
	return Span{Basis: a.mul(recipes, exposures), Recipes: recipes}
}

// Covariance turns the covariance of factors along the Basis, r×r, into that of the exposures' own factors, f×f.
func (s Span) Covariance(e *kernel.Engine, alongBasis kernel.Matrix) kernel.Matrix {
	a := algebra{Engine: e}
	return a.sandwich(a.transpose(s.Recipes), alongBasis)
}

// normalise scales a symmetric s to a unit diagonal, so that no factor's units decide what is negligible,
// and returns the scale of each row. A row with nothing positive on the diagonal keeps its scale.
func normalise(s kernel.Matrix) []float64 {
	scales := make([]float64, s.Rows)
	for i := range scales {
		scales[i] = 1
		if s.At(i, i) > 0 {
			scales[i] = 1 / math.Sqrt(s.At(i, i))
		}
	}
	for i := range scales {
		floats.Mul(s.Row(i), scales)
		scale(s.Row(i), scales[i])
	}
	return scales
}
