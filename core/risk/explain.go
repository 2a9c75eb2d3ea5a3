package risk

import (
	"cmp"
	"context"
	"fmt"

	"hyfa.dev/hyfa/core/kernel"
)

// Explainer is an Estimator whose factor returns are observed or regressed. For any other factor model, the host
// infers them. It asks only when a model is exported, so a walk forward never pays for this.
type Explainer interface {
	Estimator

	// Explain returns the past behind the model that Fit makes of the same problem.
	Explain(ctx context.Context, p Problem) (*Explanation, error)
}

// Explanation splits the latest returns into the factors' part and the rest. NaN is unknown.
type Explanation struct {
	FactorReturns kernel.Matrix // a row for each of the latest periods, a column for each of the model's factors
	Residuals     kernel.Matrix // the same rows, and a column for each of the History's assets

	// If the regressions have an intercept: each asset's, per period, and its t value.
	Alphas, AlphaTs []float64
}

// Check reports an explanation that does not fit a History and a model of the given sizes.
func (e *Explanation) Check(periods, assets, factors int) error {
	rows := e.Residuals.Rows
	if rows == 0 || rows > periods {
		return fmt.Errorf("the residuals have %d rows, not 1 to %d", rows, periods)
	}
	if len(e.Alphas) != len(e.AlphaTs) || len(e.Alphas) != 0 && len(e.Alphas) != assets {
		return fmt.Errorf("there are %d alphas and %d t values for %d assets", len(e.Alphas), len(e.AlphaTs), assets)
	}
	return cmp.Or(checkShape("the factor returns", e.FactorReturns, rows, factors),
		checkShape("the residuals", e.Residuals, rows, assets))
}
