// Package lasso is least squares with a penalty on the coefficients' sizes, which sets the weak ones to 0.
package lasso

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "lasso".
type Predictor struct {
	target.Options
	Alpha *float64 `option:"alpha" min:"0" max:"1e100" help:"the penalty on absolute coefficients; by default, validated"`
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "lasso", Help: "Least squares with a penalty that drops weak features."}
}

// Train chooses the penalty if it is open, and fits.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, linear.ElasticNet{Alpha: p.Alpha, L1Ratio: new(1.0)})
}
