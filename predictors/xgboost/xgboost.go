// Package xgboost is regularised second-order boosting (Chen and Guestrin, 2016): a leaf is a Newton step with a ridge
// penalty, and a split must pay for the leaf that it adds. It shares the method of the XGBoost library, not its code.
package xgboost

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/trees"
)

// Predictor is the predictor "xgboost".
type Predictor struct {
	trees.Options
	trees.Penalty
}

// New returns the predictor with its default options.
func New() *Predictor { return &Predictor{trees.Defaults(), trees.Penalty{Lambda: 1000}} }

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "xgboost", Help: "Boosted regression trees with penalties on their leaves."}
}

// Train boosts with the penalties.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return p.Boost(ctx, t, p.Penalty)
}
