package adaptive

import (
	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// factorHalfLives are the memories that the factors' covariance is a blend of.
var factorHalfLives = [...]float64{5, 20, 80, 320}

// forecastFactors returns the covariance of the statistical factors.
func (f *fit) forecastFactors(c clock) kernel.Matrix {
	const keptCorrelation = 0.7
	scores, weights := f.outOfSampleScores(), make([]float64, f.scores.Cols)
	for h, share := range f.blend(c, scores) {
		floats.AddScaled(weights, share, decaying(len(weights), factorHalfLives[h]))
	}
	covariance := f.ProductT(f.Scaled(scores, weights), scores)
	for j := range covariance.Rows {
		variance := covariance.At(j, j)
		floats.Scale(keptCorrelation, covariance.Row(j))
		covariance.Set(j, j, variance)
	}
	return covariance
}

// outOfSampleScores returns the scores without what each period gained by having helped to fit the loadings.
func (f *fit) outOfSampleScores() kernel.Matrix {
	precision, scores := make([]float64, len(f.specific)), f.Zeros(f.scores.Rows, f.scores.Cols)
	for i, r := range f.specific {
		precision[i] = 1 / r
	}
	f.eachRow(f.residuals.Rows, f.residuals.Cols, func(t int) {
		overfit := 0.0
		for i, r := range f.residuals.Row(t) {
			overfit += r * r * precision[i]
		}
		overfit *= f.weights[t] / f.turbulence[t]
		for j, strength := range f.strength {
			scores.Set(j, t, f.scores.At(j, t)*max(0, 1-overfit/(1+strength)))
		}
	})
	return scores
}

// blend returns the shares of the half-lives that would have forecast the factors' variances best,
// by multiplicative steps up the likelihood.
func (f *fit) blend(c clock, scores kernel.Matrix) [len(factorHalfLives)]float64 {
	const steps, doubt = 20, 100 // doubt is worth that many outcomes, and favours equal shares
	squares := f.Transposed(scores)
	floats.Mul(squares.Data, squares.Data)
	var shares [len(factorHalfLives)]float64
	var forecasts [len(factorHalfLives)][]float64
	for h, halfLife := range factorHalfLives {
		shares[h], forecasts[h] = 1/float64(len(shares)), f.smoothed(c, squares, halfLife).Data
	}
	outcomes := f.outcomes(c, squares).Data
	for range steps {
		var seen, expected [len(factorHalfLives)]float64
		for i, outcome := range outcomes {
			forecast := 0.0
			for h, share := range shares {
				forecast += share * forecasts[h][i]
			}
			if forecast > 0 {
				inverse := 1 / forecast
				for h := range shares {
					part := forecasts[h][i] * inverse
					seen[h], expected[h] = seen[h]+part*outcome*inverse, expected[h]+part
				}
			}
		}
		total := 0.0 // floats.Sum would round by the array's alignment on the stack
		for h := range shares {
			shares[h] *= (seen[h] + doubt) / (expected[h] + doubt)
			total += shares[h]
		}
		floats.Scale(1/total, shares[:])
	}
	return shares
}
