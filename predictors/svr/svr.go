// Package svr is support vector regression. Its loss grows only in proportion to a miss, so a few wild returns do not
// steer it.
package svr

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "svr".
type Predictor struct {
	target.Options
	linear.SVR
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults(), SVR: linear.NewSVR()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "svr", Help: "Support vector regression, linear or with a Gaussian kernel."}
}

// Train chooses the hyper-parameters that are open, and fits.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return p.Fit(ctx, t, p.Options)
}
