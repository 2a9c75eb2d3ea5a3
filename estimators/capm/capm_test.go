package capm_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/capm"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestWhatTheMarketIs(t *testing.T) {
	const periods, last, index, riskFree = 50, 49, 0.03, 0.001
	market := rt.Draw(1, periods, 12, 0, 1).WithGaps(1, 0.2)
	u, series := market.Update(), append(rt.Normals(9, 1, last).RawRowView(0), index)
	u.Series = map[string][]float64{"index": series, "Mkt-RF": series, "rf": slices.Repeat([]float64{riskFree}, periods)}
	p := risk.Problem{History: &risk.History{}}
	rt.Check(t, p.History.Apply(u))
	_, observed := rt.Observed(market.Returns, last, risk.FullSet(12).Candidates)
	for e, want := range map[*capm.Estimator]float64{
		{}:                                 stat.Mean(observed, nil),
		{RiskFree: "rf"}:                   stat.Mean(observed, nil) - riskFree,
		{Market: "index"}:                  index,
		{Market: "index", RiskFree: "rf"}:  index - riskFree,
		{Market: "Mkt-RF", RiskFree: "rf"}: index,
		{Market: "index", RiskFree: "rf", Excess: new(true)}:   index,
		{Market: "Mkt-RF", RiskFree: "rf", Excess: new(false)}: index - riskFree,
	} {
		past, err := e.Explain(t.Context(), p)
		rt.Check(t, err)
		rt.Near(t, "the last return of the market "+e.Market, past.FactorReturns.At(last, 0), want, 1e-15)
	}
}

func TestBetasOnTheMeanAverageOne(t *testing.T) {
	fit, err := capm.New().Fit(t.Context(), rt.Draw(2, 80, 15, 0, 2).Problem(t))
	rt.Check(t, err)
	rt.Equal(t, "the factors", fit.Model.Factors, []string{"market"})
	rt.Near(t, "the mean beta", stat.Mean(fit.Model.Exposures.RawMatrix().Data, nil), 1, 1e-12)
}
