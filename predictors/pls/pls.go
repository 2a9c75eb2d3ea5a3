// Package pls is partial least squares: a regression on a few blends of the features, each the one that covaries most
// with what the earlier ones leave of the returns.
package pls

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "pls".
type Predictor struct {
	target.Options
	linear.PLS
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "pls", Help: "Partial least squares."}
}

// Train chooses the number of components if it is open, and fits.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, p.PLS)
}
