// Package ols is least squares on the rows of every date together. Collinear features share their weight.
package ols

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "ols".
type Predictor struct{ target.Options }

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "ols", Help: "Least squares on all the features."}
}

// Train fits without a penalty.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, linear.Ridge{Alpha: new(0.0)})
}
