package assess

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// bet is one period's return of a portfolio or of a factor: exposuresᵀ·f + weightsᵀ·ε, for the factors' returns f
// and the assets' specific ones ε. With a full covariance, ε is the whole return.
type bet struct {
	exposures, weights    []float64
	withFactors, withRest []float64 // its covariances with f and with ε
}

// weigh returns the bet of a portfolio.
func weigh(m *risk.Model, weights []float64) bet {
	if m.Covariance != nil {
		return bet{weights: weights, withRest: times(m.Covariance, weights)}
	}
	b := bet{weights: weights, withRest: floats.MulTo(make([]float64, len(weights)), weights, m.Specific)}
	if m.Exposures != nil {
		b.exposures = make([]float64, len(m.Factors))
		for i, weight := range weights {
			floats.AddScaled(b.exposures, weight, m.Exposures.RawRowView(i))
		}
		b.withFactors = times(m.FactorCovariance, b.exposures)
	}
	return b
}

func equalWeights(m *risk.Model) bet {
	return weigh(m, slices.Repeat([]float64{1 / float64(m.Size())}, m.Size()))
}

// onFactor returns the bet of one factor.
func onFactor(m *risk.Model, factor int) bet {
	none := make([]float64, m.Size())
	b := bet{make([]float64, len(m.Factors)), none, mat.Col(nil, factor, m.FactorCovariance), none}
	b.exposures[factor] = 1
	return b
}

func (b bet) covariance(other bet) float64 {
	return kernel.Dot(b.exposures, other.withFactors) + kernel.Dot(b.weights, other.withRest)
}

func (b bet) variance() float64 { return max(0, b.covariance(b)) }

func times(s *mat.SymDense, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(s, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}
