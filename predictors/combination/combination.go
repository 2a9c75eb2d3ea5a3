// Package combination is the forecast combination of Rapach, Strauss and Zhou (2010): the mean of the forecasts of
// regressions on one feature each.
package combination

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/linear"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "combination".
type Predictor struct{ target.Options }

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{Options: linear.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "combination", Help: "The mean of the regressions on one feature each."}
}

// Train fits a line to each feature.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return linear.Train(ctx, t, p.Options, linear.Combination{})
}
