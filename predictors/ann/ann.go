// Package ann is an ensemble of small networks, of which those that fit best are averaged.
package ann

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/network"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "ann".
type Predictor struct{ network.Options }

// New returns the predictor with its default options.
func New() *Predictor {
	return &Predictor{network.Options{
		Target: target.Rank,
		Layers: 1, Units: 8, Members: 8, Keep: 0.5, Batch: 256, Rate: 0.01, Penalty: 0.005,
	}}
}

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "ann", Help: "The mean of the better part of an ensemble of small networks."}
}

// Train trains the networks.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return network.TrainDense(ctx, t, p.Options)
}
