// Package pca is the principal components model: the leading eigenpairs of S are its factors, and the rest of S's
// diagonal is specific variance.
package pca

import (
	"context"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "pca".
type Estimator struct {
	Factors int `option:"factors" min:"0" help:"the number of principal components"`
}

// New returns the estimator with its default options.
func New() *Estimator { return &Estimator{Factors: 10} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{Name: "pca", Help: "The leading principal components, and the remaining variance as specific."}
}

// Plan refuses more factors than the data allow.
func (e *Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	return risk.Plan{}, risk.Blame(factor.CheckSize(shape.Assets, shape.Periods, 0, e.Factors), "factors")
}

// Fit fits the model.
func (e *Estimator) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	return factor.Principal(ctx, p, e.Factors)
}
