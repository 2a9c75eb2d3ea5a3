package risk

// Variance returns wᵀ·Σ·w, for weights on the assets that the model covers.
func (m *Model) Variance(weights []float64) float64 {
	if m.Covariance != nil {
		return quadratic(m.Covariance.At, weights)
	}
	variance, exposures := 0.0, make([]float64, len(m.Factors))
	for i, w := range weights {
		variance += w * w * m.Specific[i]
		for f := range exposures {
			exposures[f] += w * m.Exposures.At(i, f)
		}
	}
	return variance + quadratic(m.FactorCovariance.At, exposures)
}

// quadratic sums in a fixed order, where gonum's depends on the alignment of its arguments.
func quadratic(symmetric func(i, j int) float64, x []float64) (sum float64) {
	for i, a := range x {
		if a == 0 {
			continue
		}
		row := a * symmetric(i, i)
		for j := i + 1; j < len(x); j++ {
			row += 2 * x[j] * symmetric(i, j)
		}
		sum += a * row
	}
	return max(sum, 0)
}
