// Package sample takes the second moments S as the forecast, with no structure and no shrinkage.
package sample

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

const noisyWarning = "the model's memory is worth fewer periods than there are assets, so the sample covariance " +
	"is nearly singular; lengthen half_life, or use ledoit_wolf"

// Estimator is the estimator "sample". It has no options.
type Estimator struct{}

// New returns the estimator.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{Name: "sample", Help: "The weighted sample covariance around zero, as it is."}
}

// Plan refuses fewer periods than assets.
func (*Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	return risk.Plan{}, checkSize(shape.Assets, shape.Periods)
}

func checkSize(assets, periods int) error {
	if periods < assets {
		return fmt.Errorf("the sample covariance of %d assets is singular with fewer periods than that, and the "+
			"model's memory reaches %d; start later, lengthen the memory, or use ledoit_wolf or a factor model",
			assets, periods)
	}
	return nil
}

// Fit fits the model.
func (*Estimator) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	fit := risk.Fit{Model: factor.Sample(p)}
	_, weights := p.History.Weighted(p.Memory)
	if err := checkSize(fit.Model.Size(), len(weights)); err != nil { // assets may have joined since Plan
		return risk.Fit{}, err
	}
	for i, asset := range fit.Model.Covered() {
		if fit.Model.Covariance.At(i, i) == 0 {
			return risk.Fit{}, fmt.Errorf("asset %q never moves within the model's memory, so the sample covariance "+
				"is singular; remove it, or use ledoit_wolf or a factor model", p.History.Assets()[asset])
		}
	}
	if worth := 1 / floats.Dot(weights, weights); worth+0.5 < float64(fit.Model.Size()) {
		fit.Warnings = []string{noisyWarning}
	}
	return fit, nil
}
