// Package gbdt is gradient boosting (Friedman, 2001): each small tree is fitted by least squares to what the earlier
// ones leave, and a share of it is kept.
package gbdt

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/trees"
)

// Predictor is the predictor "gbdt".
type Predictor struct{ trees.Options }

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{trees.Defaults()} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "gbdt", Help: "Gradient-boosted regression trees."}
}

// Train boosts without a penalty.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return p.Boost(ctx, t, trees.Penalty{})
}
