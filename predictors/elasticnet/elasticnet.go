// Package elasticnet is least squares with two penalties: the lasso's drops weak features, and the ridge's keeps like
// ones together.
package elasticnet

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "elastic_net".
type Predictor struct {
	target.Options
	linear.ElasticNet
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "elastic_net", Help: "Least squares with the penalties of lasso and ridge."}
}

// Train chooses the penalties that are open, and fits.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, p.ElasticNet)
}
