package core_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/estimators/capm"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func plainModel(estimator string, options risk.Options) core.Model {
	return core.Model{Name: estimator, Estimator: session.Choice{Name: estimator, Options: options}}
}

func TestExportedFactorReturnsAndResidualsAddUp(t *testing.T) {
	market := rt.Draw(1, 80, 14, 2, 2)
	for name, inferred := range map[string]bool{"hfa": true, "pca": true, "ols": false, "crosssection": false} {
		model := plainModel(name, nil)
		model.Memory.Window = 50
		fitted := fitThrough(t, market.Panel(t), model, time.Time{})
		e, m, returns := fitted.Explained, fitted.Model, market.Returns.Slice(30, 80, 0, 14)
		rt.Equal(t, name+" inferred", e.Inferred, inferred)
		rt.Equal(t, "the dates", fitted.ExplainedDates, rt.Dates(80)[30:])
		want := rt.Mul(returns, m.Exposures, rt.Inverse(rt.Mul(m.Exposures.T(), m.Exposures)))
		if inferred {
			want = rt.Mul(returns, rt.Inverse(m.Dense()), m.Exposures, m.FactorCovariance)
		}
		rt.NearMatrix(t, name+"'s factor returns", e.FactorReturns.Dense(), want, 1e-9)
		rt.NearMatrix(t, name+"'s residuals", e.Residuals.Dense(), rt.Plus(returns, -1, rt.Mul(want, m.Exposures.T())), 1e-8)
	}
	full := fitThrough(t, market.Panel(t), plainModel("sample", nil), time.Time{})
	rt.Equal(t, "a full covariance's", full.Explained, nil)
}

func TestResidualsAreMissingWhereReturnsAre(t *testing.T) {
	market := rt.Draw(2, 120, 14, 2, 2).WithGaps(2, 0.05)
	market.Fill(13, 0, 110, math.NaN())
	panel := market.Panel(t)
	panel.Unscreened = true
	for _, name := range []string{"pca", "capm", "ols", "crosssection"} {
		fitted := fitThrough(t, panel, plainModel(name, nil), time.Time{})
		for period := range 120 {
			got, _ := rt.Observed(fitted.Explained.Residuals.Dense(), period, risk.FullSet(14).Candidates)
			want, _ := rt.Observed(market.Returns, period, risk.FullSet(14).Candidates)
			rt.Equal(t, name+"'s assets with a residual", got, want)
		}
		if name == "capm" {
			rt.Equal(t, "the first without an alpha", slices.IndexFunc(fitted.Explained.Alphas, math.IsNaN), 13)
		}
	}
}

// inputStudy has a series and a field whose rows from the given one on are doubled.
func inputStudy(t *testing.T, changedFrom int) core.Study {
	market := rt.Draw(3, 70, 14, 2, 2)
	market.Fill(0, 0, 62, math.NaN()) // it joins during the walk
	values, series := rt.Normals(4, 70, 14), rt.Draw(5, 70, 2, 0, 1).Returns
	values.Apply(func(_, _ int, v float64) float64 { return math.Exp(v) }, values)
	for period := changedFrom; period < 70; period++ {
		for _, table := range []*mat.Dense{values, series} {
			table.Set(period, 1, 2*table.At(period, 1))
		}
	}
	panel := market.Panel(t)
	rt.Check(t, panel.LoadField(t.Context(), data.Field{Name: "cap", Source: saved(t, values)}))
	rt.Check(t, panel.LoadSeries(t.Context(), data.Series{Name: "ff", Source: saved(t, series), Kind: data.Log}))
	return core.Study{Panel: panel, Backtest: &backtest.Schedule{From: panel.Dates[60]}, Models: []core.Model{
		plainModel("capm", risk.Options{"market": "a1"}),
		plainModel("timeseries", risk.Options{"factors": []string{"a0"}, "risk_free": "ff.a1"}),
		plainModel("crosssection", risk.Options{"market_value": "cap"}),
	}}
}

func TestLaterSeriesAndFieldsChangeNothingEarlier(t *testing.T) {
	want := rt.Records(t, orchestrator(t, 1), inputStudy(t, 70))
	for i, got := range rt.Records(t, orchestrator(t, 3), inputStudy(t, 65)) {
		for period := range 6 {
			rt.Equal(t, got.Name+"'s earlier score", got.Periods[period].Loglik, want[i].Periods[period].Loglik)
		}
		rt.Equal(t, got.Name+"'s last score stands", got.Periods[9].Loglik == want[i].Periods[9].Loglik, false)
	}
}

func TestAMissingInputBlamesTheOptionThatNamesIt(t *testing.T) {
	study := inputStudy(t, 70)
	study.Models = []core.Model{
		plainModel("capm", risk.Options{"risk_free": "rf"}), plainModel("crosssection", risk.Options{"market_value": "size"}),
	}
	_, err := orchestrator(t, 1).Validate(t.Context(), study)
	rt.Fails(t, err, `model.capm.estimator.risk_free: no series is named "rf"`,
		`model.crosssection.estimator.market_value: no field is named "size"`)
}

// misexplained gives the residuals of too few assets.
type misexplained struct{ risk.Estimator }

func (misexplained) Explain(context.Context, risk.Problem) (*risk.Explanation, error) {
	return &risk.Explanation{FactorReturns: kernel.NewMatrix(5, 1), Residuals: kernel.NewMatrix(5, 3)}, nil
}

func TestABadExplanationIsRefused(t *testing.T) {
	library, err := session.NewLibrary(&misexplained{capm.New()})
	rt.Check(t, err)
	study := core.Study{Panel: rt.Draw(1, 30, 8, 0, 1).Panel(t), Models: []core.Model{plainModel("capm", nil)}}
	_, err = core.Orchestrator{Provider: library}.Fit(t.Context(), study, "", time.Time{})
	rt.Fails(t, err, "bad explanation", "5×8, not 5×3")
}

func TestBaselinesWalkARaggedMarketWithoutItsFutureOnAnyThreads(t *testing.T) {
	const cut = 84
	walk := func(market rt.Market, workers int) []backtest.Record {
		study, stepwise := screenedStudy(t, market), plainModel("crosssection", nil)
		stepwise.Name, stepwise.Selector = "stepwise", &session.Choice{Name: "stepwise"}
		study.Models = []core.Model{stepwise}
		for _, name := range []string{"sample", "ledoit_wolf", "pca", "capm", "crosssection"} {
			study.Models = append(study.Models, plainModel(name, nil))
		}
		return rt.Records(t, orchestrator(t, workers), study)
	}
	altered := messy()
	altered.Returns.Slice(cut, periods, 0, assets).(*mat.Dense).Copy(rt.Draw(6, periods-cut, assets, 0, 1).Returns)
	got, before := walk(altered, 12), cut-(periods-scored)
	for i, want := range walk(messy(), 1) {
		rt.Equal(t, want.Name+" before the change", got[i].Periods[:before], want.Periods[:before])
	}
}
