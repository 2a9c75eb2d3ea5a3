// Package timeseries regresses each asset on observed factor returns, such as Fama and French's.
// [factor.Observed] has the formulas.
package timeseries

import (
	"context"
	"slices"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "timeseries".
type Estimator struct {
	Factors  []string `option:"factors" reads:"series" help:"the series of factor returns, which are taken as given"`
	RiskFree string   `option:"risk_free" reads:"series" help:"a series to subtract from the assets' returns"`
}

// New returns the estimator, whose factors must still be named.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name: "timeseries",
		Help: "Each asset regressed on observed factor returns, such as Fama and French's.",
		Gaps: true,
	}
}

// Plan refuses no factors, a factor named twice, and too few periods.
func (e *Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	if len(e.Factors) == 0 {
		return risk.Plan{}, risk.OptionErrorf("factors",
			`name the series to regress on, as in factors = ["Mkt-RF", "SMB", "HML"]`)
	}
	for i, name := range e.Factors {
		if slices.Contains(e.Factors[:i], name) {
			return risk.Plan{}, risk.OptionErrorf("factors", "%q is named twice", name)
		}
	}
	return risk.Plan{}, factor.CheckObserved(shape.Periods, len(e.Factors))
}

// Fit fits the model.
func (e *Estimator) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	return e.observed(p.History).Fit(p)
}

// Explain returns the factors' series, and the residuals and alphas.
func (e *Estimator) Explain(_ context.Context, p risk.Problem) (*risk.Explanation, error) {
	return e.observed(p.History).Explain(p)
}

func (e *Estimator) observed(h *risk.History) factor.Observed {
	o := factor.Observed{Names: e.Factors, RiskFree: h.Series(e.RiskFree)}
	for _, name := range e.Factors {
		o.Returns = append(o.Returns, h.Series(name))
	}
	return o
}
