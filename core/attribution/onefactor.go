package attribution

import (
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
)

// OneFactor returns what a full covariance says of one factor, which is equal weights w on all its assets.
// The exposures are the betas Ω·w / wᵀ·Ω·w, and each asset's specific variance is what its beta leaves.
func OneFactor(covariance *mat.SymDense, name string) *risk.Model {
	const leastSpecific = 1e-6 // of an asset's variance; a lone asset is the whole market
	size := covariance.SymmetricDim()
	betas, variance := make([]float64, size), 0.0
	for i := range size {
		for j := i; j < size; j++ {
			share := covariance.At(i, j) / float64(size)
			if betas[i] += share; j > i {
				betas[j] += share
			}
		}
		variance += betas[i] / float64(size)
	}
	specific := make([]float64, size)
	for i := range betas {
		betas[i] /= variance
		specific[i] = max(covariance.At(i, i)-betas[i]*betas[i]*variance, leastSpecific*covariance.At(i, i))
	}
	return &risk.Model{
		Factors: []string{name}, Exposures: mat.NewDense(size, 1, betas),
		FactorCovariance: mat.NewSymDense(1, []float64{variance}), Specific: specific,
	}
}
