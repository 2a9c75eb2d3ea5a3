// Package hfa is hybrid factor analysis: given exposures, with a fitted covariance, beside statistical factors.
package hfa

import (
	"context"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// defaultStatistical applies when neither count is set.
const defaultStatistical = 5

// Estimator is the estimator "hfa". At most one of its two counts may be set.
type Estimator struct {
	Factors     *int `option:"factors" min:"0" help:"the number of factors in all, fundamental plus statistical"`
	Statistical *int `option:"statistical" min:"0" help:"the number of statistical factors; 5 if neither count is set"`
	factor.Solver
}

// New returns the estimator with its default options.
func New() *Estimator { return &Estimator{Solver: factor.NewSolver()} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name:      "hfa",
		Help:      "Hybrid factor analysis: fundamental exposures beside statistical factors.",
		Exposures: true, Gaps: true, Loglik: true,
	}
}

// Plan refuses counts that the data do not allow, and tells a selector how many factors it may choose.
func (e *Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	fundamental := 0
	if !shape.Selected {
		fundamental = shape.Columns()
	}
	statistical, err := e.statistical(fundamental)
	if err != nil {
		return risk.Plan{}, err
	}
	err = factor.CheckSize(shape.Assets, shape.Periods, fundamental, statistical)
	if e.Factors != nil {
		return risk.Plan{Budget: e.Factors}, risk.Blame(err, "factors")
	}
	return risk.Plan{Budget: new(shape.Assets - 1 - statistical)}, risk.Blame(err, "statistical")
}

// Fit fits the model.
func (e *Estimator) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	if p.Set.Statistical != nil {
		return e.Solver.Fit(ctx, p, *p.Set.Statistical)
	}
	fundamental := 0
	if len(p.Set.Candidates) > 0 {
		fundamental = risk.CountColumns(p.History.Exposures().Candidates, p.Set.Candidates)
	}
	statistical, err := e.statistical(fundamental)
	if err != nil {
		return risk.Fit{}, err
	}
	return e.Solver.Fit(ctx, p, statistical)
}

func (e *Estimator) statistical(fundamental int) (int, error) {
	switch {
	case e.Factors != nil && e.Statistical != nil:
		return 0, risk.OptionErrorf("statistical", "set either factors or statistical, not both")
	case e.Statistical != nil:
		return *e.Statistical, nil
	case e.Factors == nil:
		return defaultStatistical, nil
	case *e.Factors < fundamental:
		return 0, risk.OptionErrorf("factors", "%d is the total, but the exposures alone bring %d; raise it, "+
			"set statistical instead, name fewer exposures, or add a selector", *e.Factors, fundamental)
	default:
		return *e.Factors - fundamental, nil
	}
}
