package core_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/predict"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/predictors/gbdt"
	"hyfa.dev/hyfa/predictors/lasso"
)

// planted is a market in which x1 foretells the returns up to its next rows, and x0 and x2 do not.
type planted struct {
	returns *mat.Dense
	x       [3]*mat.Dense
	every   int
}

func plant(periods, assets, every int) planted {
	p := planted{returns: noise(4, periods, assets), every: every}
	for f := range p.x {
		p.x[f] = rt.Normals(uint64(10+f), periods, assets)
	}
	p.returns.Apply(func(row, asset int, r float64) float64 {
		return r + 0.008*p.x[1].At(max(row-1, 0)/every*every, asset)/math.Sqrt(float64(every))
	}, p.returns)
	return p
}

func (p planted) study(t *testing.T) core.Study {
	panel := panelWith(t, p.returns, p.every, p.x[0].At, p.x[1].At, p.x[2].At)
	panel.Kind = data.Simple
	return core.Study{Panel: panel}
}

func predictionBy(names ...string) core.Prediction {
	job := core.Prediction{Name: "p", Window: 4}
	for _, name := range names {
		job.Predictors = append(job.Predictors, session.Choice{Name: name})
	}
	return job
}

func predicted(t *testing.T, study core.Study, job core.Prediction) *core.Predicted {
	t.Helper()
	p, _ := runJob[core.Predicted](t, study, job)
	return p
}

func everyPredictor(t *testing.T) (names []string) {
	for _, d := range orchestrator(t, 1).Provider.Components() {
		if d.Kind == risk.KindPredictor {
			names = append(names, d.Name)
		}
	}
	rt.Equal(t, "the built-in predictors", len(names), 13)
	return names
}

func ranksOf(x []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(x)), make([]float64, len(x))
	for i, v := range x {
		at, _ := slices.BinarySearch(sorted, v)
		ranks[i] = float64(at)
	}
	return ranks
}

// The reference pairs features and returns by its own arithmetic. Ranks are features that it can standardise simply.
func TestForecastsAreThoseOfARollingRegression(t *testing.T) {
	const every, assets, window = 3, 30, 4
	p := plant(25, assets, every)
	rankOf := func(f, row, asset int) float64 { return ranksOf(p.x[f].RawRowView(row))[asset] }
	study := core.Study{Panel: panelWith(t, p.returns, every,
		func(row, asset int) float64 { return rankOf(0, row, asset) },
		func(row, asset int) float64 { return rankOf(1, row, asset) })}
	study.Panel.Kind = data.Simple
	earned := func(row, asset int) float64 {
		return (1+p.returns.At(row+1, asset))*(1+p.returns.At(row+2, asset))*(1+p.returns.At(row+3, asset)) - 1
	}
	got := predicted(t, study, predictionBy("ols")).All.Forecasts
	rt.Equal(t, "the forecasts, with one for what follows the data", len(got), 5)
	for k, f := range got {
		made := (window + k) * every
		x, y := mat.NewDense(window*assets, 3, nil), mat.NewVecDense(window*assets, nil)
		for i := range window * assets {
			row, asset := made-every*(1+i/assets), i%assets
			x.SetRow(i, []float64{1, rankOf(0, row, asset), rankOf(1, row, asset)})
			y.SetVec(i, earned(row, asset))
		}
		var b mat.VecDense
		rt.Check(t, b.SolveVec(x, y))
		want, outcome := make([]float64, assets), make([]float64, assets)
		for asset := range want {
			want[asset] = b.AtVec(0) + b.AtVec(1)*rankOf(0, made, asset) + b.AtVec(2)*rankOf(1, made, asset)
		}
		wantClose(t, f.Returns, want, 1e-12)
		rt.Equal(t, "the close", f.Made, study.Panel.Dates[made])
		if f.First.IsZero() {
			continue
		}
		spread := 0.0
		for asset, place := range ranksOf(want) {
			if outcome[asset] = earned(made, asset); place < 3 || place >= assets-3 {
				spread += math.Copysign(1, place-3) * outcome[asset] / 3
			}
		}
		rt.Near(t, "the rank IC", f.RankIC, stat.Correlation(ranksOf(want), ranksOf(outcome), nil), 1e-12)
		rt.Near(t, "the long-short return", f.LongShort, spread, 1e-12)
	}
}

func TestLaterDataChangeNoEarlierForecast(t *testing.T) {
	const periods, assets, cut = 9, 25, 7 // the third forecast is made at the close before the cut
	original, altered := plant(periods, assets, 1), plant(periods, assets, 1)
	for row := cut; row < periods; row++ {
		for _, m := range append(altered.x[:], altered.returns) {
			slices.Reverse(m.RawRowView(row))
		}
		altered.returns.Set(row, 0, math.NaN()) // no forecast may know who survives
	}
	for _, name := range everyPredictor(t) {
		job := predictionBy(name)
		job.Top = 2
		want, got := predicted(t, original.study(t), job), predicted(t, altered.study(t), job)
		for k, f := range want.All.Forecasts {
			same := slices.Equal(got.All.Forecasts[k].Expected(), f.Expected()) &&
				slices.Equal(got.Top.Forecasts[k].Returns, want.Top.Forecasts[k].Returns)
			rt.Equal(t, fmt.Sprint("whether forecast ", k, " of ", name, " stands"), same, f.Row <= cut)
		}
	}
}

func TestALateStartStillHasItsLags(t *testing.T) {
	study, job := plant(14, 20, 1).study(t), predictionBy("ols", "rnn")
	job.Predictors[1].Options = risk.Options{"epochs": 1, "fade": 1.0}
	all := predicted(t, study, job).All.Forecasts
	job.From = study.Panel.Dates[13]
	rt.Equal(t, "the forecast", predicted(t, study, job).All.Forecasts[0].Returns, all[len(all)-2].Returns)
}

func TestOnShuffledRealReturnsNoPredictorEarns(t *testing.T) {
	returns, columns := monthlyShares(t, 200)
	study := core.Study{Panel: panelWith(t, returns, 1, columns...)}
	shuffleReturns(study.Panel, rand.New(rand.NewPCG(2, 2)))
	for _, name := range everyPredictor(t) {
		job := predictionBy(name)
		job.Window, job.RefitEvery, job.Importance = 12, 12, predict.None
		p := predicted(t, study, job)
		ic, spread := p.All.RankIC.T(), p.Portfolios.Factors[0].Sorts[0].LongShort.MeanGross.T()
		if t.Logf("%s: t of the rank IC %.2f, of long-short %.2f", name, ic, spread); ic > 3 || spread > 3 {
			t.Errorf("%s earns on shuffled returns", name)
		}
	}
}

func TestImportanceFindsThePlantedFeature(t *testing.T) {
	study := plant(30, 100, 1).study(t)
	for _, how := range []predict.Importance{predict.Blank, predict.Refit} {
		job := predictionBy("ols")
		job.Importance, job.Top = how, 1
		p := predicted(t, study, job)
		rt.Near(t, "the rank IC", p.All.RankIC.Mean, 0.35, 0.06)
		for f, want := range []float64{0, 0.35, 0} {
			rt.Near(t, "the rank IC lost", p.Importance[f].RankIC.Mean, want, 0.08)
		}
		rt.Equal(t, "the features before any evidence", p.Top.Forecasts[0].Features, nil)
		rt.Equal(t, "the features at last", p.Top.Forecasts[len(p.Top.Forecasts)-1].Features, []int{1})
		rt.Near(t, "the simulated long-short return, against the scores'",
			p.Portfolios.Factors[0].Sorts[0].LongShort.Gross[5], p.All.Forecasts[5].LongShort, 1e-12)
	}
}

func TestSeveralPredictorsAreAveragedAndCompared(t *testing.T) {
	study := plant(12, 40, 1).study(t)
	a, b := predicted(t, study, predictionBy("ols")), predicted(t, study, predictionBy("combination"))
	both := predicted(t, study, predictionBy("ols", "combination"))
	for i, mean := range both.All.Forecasts[2].Returns {
		rt.Near(t, "the mean", mean, (a.All.Forecasts[2].Returns[i]+b.All.Forecasts[2].Returns[i])/2, 1e-16)
	}
	job := predictionBy("combination")
	job.From = study.Panel.Dates[8]
	late, lead := predicted(t, study, job), 0.0
	for k, f := range late.All.Forecasts[:4] {
		lead += (a.All.Forecasts[3+k].RankIC - f.RankIC) / 4
	}
	contest := predict.Compare([]*predict.Result{a.Result, late.Result})[0]
	rt.Equal(t, "the dates shared", contest.RankIC.Periods, 4)
	rt.Near(t, "the lead", contest.RankIC.Mean, lead, 1e-15)

	job.Rebalance.Periods = 2
	slow := predicted(t, plant(13, 40, 1).study(t), job)
	contest = predict.Compare([]*predict.Result{a.Result, slow.Result})[0]
	rt.Equal(t, "the rank ICs compared over other spans", contest.RankIC.Periods, 0)
	rt.Equal(t, "the returns compared", contest.LongShort.Periods, 3)
}

func TestForecastsFeedTheOptimiser(t *testing.T) {
	const every = 5
	study := plant(71, assets, every).study(t)
	study.Models = []core.Model{{Name: "m", Estimator: session.Choice{Name: "ledoit_wolf"}}}
	study.Jobs = []core.Job{core.Optimization{Name: "o", Forecasts: "p"}, predictionBy("ols")}
	results, err := orchestrator(t, 2).Run(t.Context(), study)
	rt.Check(t, err)
	forecasts := results.Jobs[1].Outcome.(*core.Predicted).All.Forecasts
	last := forecasts[len(forecasts)-1]
	rt.Equal(t, "the scale before any evidence", forecasts[0].Scale, 0.5)
	rt.Near(t, "the scale of forecasts that mostly come true", last.Scale, 0.75, 0.2)
	floats.Scale(last.Scale, last.Returns) // their mean does not move a portfolio whose sum is fixed
	file := &core.ExpectedReturns{Positions: byAsset(t, "alpha", last.Returns), Periods: every}
	want, _ := runJob[core.Optimized](t, study, core.Optimization{Name: "o", Expected: file})
	wantClose(t, dense(results.Jobs[0].Outcome.(*core.Optimized).Rebalances[0]), dense(want.Rebalances[0]), 1e-10)

	study.Jobs[0] = core.Optimization{Name: "o", Forecasts: "p", From: study.Panel.Dates[15]}
	_, err = orchestrator(t, 2).Validate(t.Context(), study)
	rt.Fails(t, err, `"p" first forecasts 2020-01-22`)
}

func TestTheOptimiserDropsAnOlderForecast(t *testing.T) {
	p := plant(73, assets, 5)
	p.returns.Set(70, 0, math.NaN()) // it misses the last cross-section, and then trades again
	study := p.study(t)
	study.Models = []core.Model{{Name: "m", Estimator: session.Choice{Name: "ledoit_wolf"}}}
	study.Jobs = []core.Job{core.Optimization{Name: "o", Forecasts: "p"}, predictionBy("ols")}
	results, err := orchestrator(t, 2).Run(t.Context(), study)
	rt.Check(t, err)
	if warnings := strings.Join(results.Jobs[0].Warnings, "\n"); !strings.Contains(warnings, "get the mean") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// oracle forecasts what it is told to.
type oracle struct{ returns []float64 }

func (oracle) Info() risk.Info { return risk.Info{Name: "oracle"} }

func (o oracle) Train(context.Context, risk.Training) (risk.Trained, error) {
	return risk.Trained{Forecaster: o}, nil
}

func (o oracle) Forecast(context.Context, risk.Query) ([]float64, error) { return o.returns, nil }

func TestBadForecastsAndSettingsAreRefused(t *testing.T) {
	p := plant(8, 20, 1)
	study := p.study(t)
	for want, returns := range map[string][]float64{
		"3 forecasts for 20 assets": {1, 2, 3}, "1 of 20 is NaN": slices.Repeat([]float64{math.NaN()}, 20),
	} {
		library, err := session.NewLibrary(oracle{returns})
		rt.Check(t, err)
		study.Jobs = []core.Job{predictionBy("oracle")}
		_, err = core.Orchestrator{Provider: library}.Run(t.Context(), study)
		rt.Fails(t, err, "at the close of 2020-01-05", want)
	}
	for want, change := range map[string]func(*core.Prediction){
		"leaves nothing to forecast":     func(job *core.Prediction) { job.Window = 7 },
		"leaves nothing to learn from":   func(job *core.Prediction) { job.From = study.Panel.Dates[1] },
		"is too early":                   func(job *core.Prediction) { job.To = study.Panel.Dates[1] },
		"must be fewer than the 3":       func(job *core.Prediction) { job.Top = 3 },
		`there is no predictor "ledoit"`: func(job *core.Prediction) { job.Predictors[0].Name = "ledoit" },
	} {
		job := predictionBy("ols")
		change(&job)
		rt.Fails(t, jobError(t, study, job), want)
	}
	p = plant(30, 40, 1)
	p.x[2].Copy(p.returns.Slice(1, 30, 0, 40))
	rt.Fails(t, jobError(t, p.study(t), predictionBy("ols")), `"x2" is really the return of the next period`)
}

func TestBlankersAgreeWithForecastsOfBlankFeatures(t *testing.T) {
	const assets, features = 300, 4
	section := risk.CrossSection{Assets: risk.FullSet(assets).Candidates}
	section.Values = kernel.FromGonum(rt.Normals(1, assets, features))
	for i := range assets {
		x := section.Values.Row(i)
		section.Returns = append(section.Returns, 1+x[0]-x[1]*(1+x[3]))
	}
	for tolerance, predictor := range map[float64]risk.Predictor{0: gbdt.New(), 1e-14: lasso.New()} {
		training := risk.Training{Features: rt.Names("x", features), Window: []risk.CrossSection{section}}
		trained, err := predictor.Train(t.Context(), training)
		rt.Check(t, err)
		got, err := trained.Forecaster.(risk.Blanker).Blanked(t.Context(), risk.Query{Present: section})
		rt.Check(t, err)
		for f := range features {
			blank := risk.CrossSection{Assets: section.Assets, Values: section.Values.Clone()}
			blank.Values.Dense().SetCol(f, make([]float64, assets))
			want, err := trained.Forecaster.Forecast(t.Context(), risk.Query{Present: blank})
			rt.Check(t, err)
			wantClose(t, got[f], want, tolerance)
		}
	}
}
