package factor

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
)

// Analysis is factor analysis with statistical factors alone. It lacks only an Info method to be an estimator.
type Analysis struct {
	Factors int `option:"factors" min:"0" help:"the number of statistical factors"`
	Solver
}

// NewAnalysis returns an analysis with the default options.
func NewAnalysis() Analysis { return Analysis{Factors: 10, Solver: NewSolver()} }

// Plan refuses more factors than the data allow.
func (a *Analysis) Plan(shape risk.Shape) (risk.Plan, error) {
	return risk.Plan{}, risk.Blame(CheckSize(shape.Assets, shape.Periods, 0, a.Factors), "factors")
}

// Fit fits the model, whatever exposures the problem offers.
func (a *Analysis) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	p.Set = risk.Set{}
	return a.Solver.Fit(ctx, p, a.Factors)
}
