package factor

import "hyfa.dev/hyfa/core/risk"

// Sample returns S itself as a model of the universe, in memory of its own.
// The problem must have no gaps, and its universe at least one asset.
func Sample(p risk.Problem) *risk.Model {
	model := &risk.Model{Covariance: p.Moments()}
	if universe := p.History.Universe(); universe != nil {
		return model.Among(universe)
	}
	return model
}
