// Package lstm is the long short-term memory of Hochreiter and Schmidhuber, with a forget gate, run along each asset's
// latest cross-sections.
package lstm

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/network"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Predictor is the predictor "lstm".
type Predictor struct{ network.Recurrent }

// New returns the predictor with its default options.
func New() *Predictor {
	return &Predictor{network.Recurrent{
		Target: target.Rank, Earlier: 3,
		Layers: 1, Units: 8, Members: 1, Keep: 1, Batch: 256, Rate: 0.02, Penalty: 0.001,
	}}
}

// Info names the predictor.
func (*Predictor) Info() risk.Info {
	return risk.Info{Name: "lstm", Help: "A long short-term memory over each asset's latest characteristics."}
}

// Train trains the network.
func (p *Predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	return network.Train(ctx, t, p.Recurrent, network.LSTM)
}
