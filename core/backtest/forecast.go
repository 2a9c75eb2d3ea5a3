package backtest

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Forecast is a fitted model that has been checked.
type Forecast struct {
	risk.Fit
	Selected []string // the candidates that a selector chose for it

	gaussian *factor.Gaussian

	minVarWeights    []float64 // nil until the first score
	minVarVolatility float64
}

// check is the only door through which an estimator's model enters the host.
func check(e *kernel.Engine, model *risk.Model, assets int) (*factor.Gaussian, error) {
	gaussian, err := factor.NewGaussian(e, model)
	if err == nil && (model.Size() != assets || model.Assets != nil && !slices.Equal(model.Assets, allOf(assets))) {
		err = fmt.Errorf("it covers %d assets, not all %d", model.Size(), assets)
	}
	if err != nil {
		return nil, fmt.Errorf("the estimator returned a bad model: %w", err)
	}
	return gaussian, nil
}

func allOf(n int) []int { return risk.FullSet(n).Candidates }

// score holds the forecast against one period's returns.
func (f *Forecast) score(returns []float64) Period {
	refitted := f.minVarWeights == nil
	if refitted {
		f.minVarWeights = f.gaussian.Solve(slices.Repeat([]float64{1}, len(returns)))
		variance := 1 / floats.Sum(f.minVarWeights)
		floats.Scale(variance, f.minVarWeights)
		f.minVarVolatility = math.Sqrt(variance)
	}
	return Period{
		Loglik: f.gaussian.Loglik(returns), FitLoglik: f.Loglik, Assets: len(returns), Selected: f.Selected,
		MinVarReturn: floats.Dot(f.minVarWeights, returns), MinVarVolatility: f.minVarVolatility,
		Refitted: refitted, Iterations: f.Iterations, Converged: !f.Unconverged,
	}
}
