// Package capm regresses each asset's excess return on the market's. [factor.Observed] has the formulas.
package capm

import (
	"context"
	"math"
	"regexp"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// excessName matches the names that Kenneth French's library and its copies give to the market's excess return.
var excessName = regexp.MustCompile(`(?i)(mkt|rm)[-_. ]?rf$`)

// Estimator is the estimator "capm".
//
//nolint:lll // a tag cannot be broken
type Estimator struct {
	Market   string `option:"market" reads:"series" help:"the market's series; without one, the mean of the assets' returns"`
	RiskFree string `option:"risk_free" reads:"series" help:"a series to subtract from the returns of the assets and of the market"`
	Excess   *bool  `option:"excess" help:"the market's series is already net of the risk-free return; true by default if it is named like Mkt-RF"`
}

// New returns the estimator with its default options.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name: "capm",
		Help: "The market model: each asset regressed on an index, or on the mean of all.",
		Gaps: true,
	}
}

// Plan refuses too few periods, and excess without a series.
func (e *Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	if e.Market == "" && e.isExcess() {
		return risk.Plan{}, risk.OptionErrorf("excess", "describes the market's series, so set market too")
	}
	return risk.Plan{}, factor.CheckObserved(shape.Periods, 1)
}

// Fit fits the model.
func (e *Estimator) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	return e.observed(p).Fit(p)
}

// Explain returns the market's excess returns, and the residuals and alphas.
func (e *Estimator) Explain(_ context.Context, p risk.Problem) (*risk.Explanation, error) {
	return e.observed(p).Explain(p)
}

func (e *Estimator) isExcess() bool {
	if e.Excess != nil {
		return *e.Excess
	}
	return excessName.MatchString(e.Market)
}

func (e *Estimator) observed(p risk.Problem) factor.Observed {
	market, riskFree := p.History.Series(e.Market), p.History.Series(e.RiskFree)
	if e.Market == "" {
		market = meanReturns(p)
	}
	if len(riskFree) == len(market) && !e.isExcess() {
		market = floats.SubTo(make([]float64, len(market)), market, riskFree)
	}
	return factor.Observed{Names: []string{"market"}, Returns: [][]float64{market}, RiskFree: riskFree}
}

// meanReturns returns the mean of the universe's observed returns in each period that the memory reaches.
func meanReturns(p risk.Problem) []float64 {
	returns, universe := p.History.Returns(), p.History.Members()
	means := make([]float64, returns.Rows)
	for t := returns.Rows - p.Memory.Reach(returns.Rows); t < returns.Rows; t++ {
		row, sum, count := returns.Row(t), 0.0, 0.0
		for _, asset := range universe {
			if y := row[asset]; !math.IsNaN(y) {
				sum, count = sum+y, count+1
			}
		}
		means[t] = sum / count // NaN, which leaves the period out, if there is none
	}
	return means
}
