// Package ridge is least squares with a penalty that shrinks every coefficient, and those of like features together.
package ridge

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "ridge".
type Predictor struct {
	target.Options
	linear.Ridge
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "ridge", Help: "Least squares with a penalty on squared coefficients."}
}

// Train chooses the penalty if it is open, and fits.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, p.Ridge)
}
