package core_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// gapless is the sample covariance, by an author who has never heard of gaps.
type gapless struct{}

func (gapless) Info() risk.Info { return risk.Info{Name: "gapless"} }

func (gapless) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	returns := p.History.Returns().Dense()
	if math.IsNaN(mat.Sum(returns)) || len(p.History.Spans()) > 0 {
		return risk.Fit{}, errors.New("a return is missing")
	}
	return risk.Fit{Model: &risk.Model{Covariance: rt.Moments(returns, p.Memory)}}, nil
}

func gaplessStudy(t *testing.T, returns *mat.Dense) (core.Orchestrator, core.Study) {
	library, err := session.NewLibrary(gapless{})
	rt.Check(t, err)
	study := ffaStudy(t, returns, data.Log, 0)
	study.Models[0].Estimator = session.Choice{Name: "gapless"}
	return core.Orchestrator{Provider: library}, study
}

func TestDrawnReturnsLeaveRiskUnbiased(t *testing.T) {
	const assets = 40
	market := oneFactor(800, assets)
	want := rt.Moments(market.Returns, risk.Memory{Window: 10_000})
	o, study := gaplessStudy(t, market.WithGaps(1, 0.3).Returns)
	fitted, err := o.Fit(t.Context(), study, "", time.Time{})
	rt.Check(t, err)
	got := fitted.Model.Covariance
	rt.Near(t, "the variances' ratio", mat.Trace(got)/mat.Trace(want), 1, 0.03)
	rt.Near(t, "the covariances' ratio", (mat.Sum(got)-mat.Trace(got))/(mat.Sum(want)-mat.Trace(want)), 1, 0.03)
	rt.Equal(t, "a warning", strings.Contains(strings.Join(fitted.Warnings, "\n"), "drawn from a factor model"), true)
}

func TestDrawsCoverListingsAndHaltsAndUseNoFuture(t *testing.T) {
	const periods, first, changed = 260, 200, 240
	market := oneFactor(periods, 12)
	market.Fill(0, 0, 205, math.NaN())       // lists
	market.Fill(1, 210, periods, math.NaN()) // delists
	market.Fill(2, 215, 230, 0)              // is halted, which shows only after some days
	walk := func() []backtest.Period {
		o, study := gaplessStudy(t, market.Returns)
		study.Backtest = &backtest.Schedule{From: rt.Dates(periods)[first]}
		return rt.Records(t, o, study)[0].Periods
	}
	before := walk()
	rt.Equal(t, "the assets scored at the end", before[len(before)-1].Assets, 11)
	market.Fill(3, changed, periods, math.NaN())
	market.Fill(4, changed, periods, 0.01)
	rt.Equal(t, "the periods before a change", walk()[:changed-first], before[:changed-first])
}
