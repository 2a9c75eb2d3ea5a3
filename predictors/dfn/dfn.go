// Package dfn is a deep feed-forward network.
package dfn

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/network"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "dfn".
type Predictor struct{ network.Options }

// New returns the predictor with its default options.
func New() *Predictor {
	return &Predictor{network.Options{
		Target: target.Rank,
		Layers: 3, Units: 32, Members: 1, Keep: 1, Batch: 256, Rate: 0.005, Penalty: 0.003,
	}}
}

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "dfn", Help: "A deep feed-forward network."}
}

// Train trains the network.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return network.TrainDense(ctx, t, p.Options)
}
