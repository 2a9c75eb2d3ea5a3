package core_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const firstHeld = 60

// tradingStudy has one model, and simple returns that edit may change.
func tradingStudy(t *testing.T, edit func(returns *mat.Dense)) core.Study {
	market := rt.Draw(5, periods, assets, 2, 1)
	if edit != nil {
		edit(market.Returns)
	}
	panel := market.Panel(t)
	panel.Kind = data.Simple
	sectors := data.Industries{Name: "sector", Assets: panel.Assets}
	for i := range assets {
		sectors.Labels = append(sectors.Labels, []string{"banks", "mines", "shops"}[i%3])
	}
	rt.Check(t, panel.AddIndustries(sectors))
	return core.Study{Panel: panel, Models: []core.Model{
		{Name: "m", Estimator: session.Choice{Name: "pca", Options: risk.Options{"factors": 3}}},
	}}
}

func monthly(study core.Study) core.Trading {
	return core.Trading{From: study.Panel.Dates[firstHeld], RebalanceEvery: 10}
}

func runJob[Outcome any](t *testing.T, study core.Study, job core.Job) (*Outcome, []string) {
	t.Helper()
	study.Jobs = []core.Job{job}
	results, err := orchestrator(t, 2).Run(t.Context(), study)
	rt.Check(t, err)
	return results.Jobs[0].Outcome.(*Outcome), append(results.Warnings, results.Jobs[0].Warnings...)
}

func jobError(t *testing.T, study core.Study, job core.Job) error {
	study.Jobs = []core.Job{job}
	_, err := orchestrator(t, 2).Run(t.Context(), study)
	return err
}

func fileOf(t *testing.T, lines ...string) data.Source {
	path := filepath.Join(t.TempDir(), "file.csv")
	rt.Check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return data.Source{Path: path}
}

// byAsset is a file with a number for each of the first assets, listed in reverse.
func byAsset(t *testing.T, heading string, values []float64) data.Positions {
	lines := []string{"asset," + heading}
	for i, value := range slices.Backward(values) {
		lines = append(lines, fmt.Sprintf("a%d,%v", i, value))
	}
	return data.Positions{Source: fileOf(t, lines...)}
}

func equalWeights(t *testing.T) *data.Weights {
	return &data.Weights{Positions: byAsset(t, "weight", slices.Repeat([]float64{1.0 / assets}, assets))}
}

func dense(r core.Rebalance) []float64 { return r.After.On(risk.FullSet(assets).Candidates) }

// solved returns Σ⁻¹·x for the model that `fit` gives on a rebalance's date.
func solved(t *testing.T, study core.Study, r core.Rebalance, x []float64) []float64 {
	fitted, err := orchestrator(t, 1).Fit(t.Context(), study, "", r.Decided)
	rt.Check(t, err)
	var y mat.VecDense
	rt.Check(t, y.SolveVec(fitted.Model.Dense(), mat.NewVecDense(assets, x)))
	return y.RawVector().Data
}

func wantClose(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMinimumVarianceIsTheTextbooks(t *testing.T) {
	for _, estimator := range []string{"pca", "ledoit_wolf"} {
		study := tradingStudy(t, nil)
		if estimator != "pca" {
			study.Models[0].Estimator = session.Choice{Name: estimator}
		}
		job := core.Optimization{Name: "j", Trading: monthly(study), MinWeight: -9}
		got, _ := runJob[core.Optimized](t, study, job)
		rt.Equal(t, "the rebalances", len(got.Rebalances), 3)
		for k, r := range got.Rebalances {
			rt.Equal(t, "the first date held", r.First, study.Panel.Dates[firstHeld+10*k])
			want := solved(t, study, r, slices.Repeat([]float64{1}, assets))
			rt.Near(t, "the forecast", r.Risk, 1/math.Sqrt(floats.Sum(want)), 1e-6)
			floats.Scale(1/floats.Sum(want), want)
			wantClose(t, dense(r), want, 1e-4)
		}
	}
}

func TestMeanVarianceIsTheTextbooks(t *testing.T) {
	study, annual := tradingStudy(t, nil), rt.Normals(9, 1, assets).RawRowView(0)
	job := core.Optimization{
		Name: "j", MinWeight: -9, RiskAversion: 7,
		Expected: &core.ExpectedReturns{Positions: byAsset(t, "alpha", annual), Periods: 250, Percent: true},
	}
	got, _ := runJob[core.Optimized](t, study, job)
	r := got.Rebalances[0]
	floats.Scale(1/(100*250*7.0), annual)
	want, ones := solved(t, study, r, annual), solved(t, study, r, slices.Repeat([]float64{1}, assets))
	floats.AddScaled(want, (1-floats.Sum(want))/floats.Sum(ones), ones)
	wantClose(t, dense(r), want, 1e-8)
	rt.Equal(t, "the periods held", len(got.Ledger.Dates), 0)

	job.Expected.Periods = 0
	job.Expected.Percent = false
	rt.Fails(t, jobError(t, study, job), "expected_returns", "set periods", "percent = true")
	job.Expected.Source = fileOf(t, "asset,alpha", "a0,", "a1,")
	rt.Fails(t, jobError(t, study, job), "has no", "for any asset")
}

func TestExpectedReturnsAreCheckedAsExposuresAre(t *testing.T) {
	study := tradingStudy(t, nil)
	job := func(ahead, end int) core.Optimization {
		lines := []string{"date,asset,alpha"}
		for row, date := range study.Panel.Dates[:end] {
			for i, r := range study.Panel.Returns.Row(row + ahead) {
				lines = append(lines, fmt.Sprintf("%s,a%d,%v", data.FormatDate(date), i, r/100))
			}
		}
		expected := &core.ExpectedReturns{Source: fileOf(t, lines...)}
		return core.Optimization{Name: "j", Trading: monthly(study), Expected: expected}
	}
	rt.Fails(t, jobError(t, study, job(1, periods-1)), "expected_returns", "really the return of the next period")
	for end, stale := range map[int]bool{periods: false, firstHeld: true} {
		_, warnings := runJob[core.Optimized](t, study, job(0, end))
		rt.Equal(t, "the warning", strings.Contains(fmt.Sprint(warnings), "rest on old forecasts"), stale)
	}
}

func TestEveryLimitHoldsAtEveryRebalance(t *testing.T) {
	study := tradingStudy(t, func(returns *mat.Dense) {
		for row := range periods {
			returns.Set(row, 0, returns.At(row, 0)/50) // every optimiser's favourite
		}
	})
	job := core.Optimization{
		Name: "j", Trading: monthly(study), MaxWeight: new(0.1), MaxTurnover: new(0.02),
		Limits: []core.Limit{
			{On: "sector", Only: []string{"banks"}, Max: new(0.2)}, {On: "f0", Min: new(0.3)},
			{On: "stat_1", OfModel: true, Min: new(-1.0), Max: new(1.0)},
		},
	}
	got, _ := runJob[core.Optimized](t, study, job)
	f0 := mat.Col(nil, 0, rt.Draw(5, periods, assets, 2, 1).Exposures)
	for k, r := range got.Rebalances {
		w, banks := dense(r), 0.0
		for i := 0; i < assets; i += 3 {
			banks += w[i]
		}
		rt.Equal(t, "the quiet asset's weight", w[0], 0.1)
		rt.Equal(t, "the bounds", floats.Min(w) >= 0 && floats.Max(w) <= 0.1, true)
		rt.Near(t, "the sum", floats.Sum(w), 1, 1e-10)
		rt.Equal(t, "the limits", banks < 0.2+1e-10 && floats.Dot(w, f0) > 0.3-1e-10, true)
		if k > 0 {
			rt.Near(t, "the turnover", floats.Distance(w, r.Before.On(risk.FullSet(assets).Candidates), 1)/2, 0.02, 1e-10)
		}
	}

	job.MaxWeight, job.Limits = new(0.06), job.Limits[:1]
	rt.Fails(t, jobError(t, study, job), "2020-02-29", "max_weight = 0.06", "banks", "invested = 1")
}

func TestTurnoverGivesWayToDriftAlone(t *testing.T) {
	study := tradingStudy(t, func(returns *mat.Dense) {
		for row := range periods {
			returns.Set(row, 0, returns.At(row, 0)/50)
		}
		returns.Set(firstHeld+3, 0, 0.24)
	})
	job := core.Optimization{Name: "j", Trading: monthly(study), MaxWeight: new(0.1), MaxTurnover: new(0.001)}
	got, warnings := runJob[core.Optimized](t, study, job)
	r, excess := got.Rebalances[1], 0.0
	for _, w := range r.Before.Weights {
		excess += max(w-0.1, 0)
	}
	rt.Near(t, "the turnover", r.Traded/2, excess, 1e-8)
	rt.Equal(t, "the cap", floats.Max(r.After.Weights) <= 0.1, true)
	rt.Equal(t, "the warning", strings.Contains(fmt.Sprint(warnings), "max_turnover gave way"), true)

	job.Holdings = &data.Weights{Source: fileOf(t, "asset,weight", "a1,0.6", "a2,0.4")}
	rt.Fails(t, jobError(t, study, job), "max_turnover = 0.001", "max_weight = 0.1", "a turnover of at least 0.8")
}

func TestBoundsThatCrossNameTheAsset(t *testing.T) {
	job := core.Optimization{Name: "j", MaxWeight: new(0.3), MaxActiveWeight: new(0.1)}
	job.Benchmark = &data.Weights{Source: fileOf(t, "asset,weight", "a1,0.3", "a2,0.7")}
	rt.Fails(t, jobError(t, tradingStudy(t, nil), job), "max_weight = 0.3 and max_active_weight = 0.1", "a2 has 0.7")
}

func TestLimitJustAboveWhatWasReachedChangesNothing(t *testing.T) {
	study, job := tradingStudy(t, nil), core.Optimization{Name: "j", Holdings: equalWeights(t)}
	free, _ := runJob[core.Optimized](t, study, job)
	r := free.Rebalances[0]
	job.MaxWeight, job.MaxTurnover = new(floats.Max(dense(r))+1e-12), new(r.Traded/2+1e-12)
	bounded, _ := runJob[core.Optimized](t, study, job)
	wantClose(t, dense(bounded.Rebalances[0]), dense(r), 1e-9)
}

func TestCostsHoldTradesBackOnlyWithARiskAversion(t *testing.T) {
	study := tradingStudy(t, nil)
	traded := func(cost, aversion float64) float64 {
		job := core.Optimization{Name: "j"}
		job.Holdings, job.Cost, job.RiskAversion = equalWeights(t), cost, aversion
		got, _ := runJob[core.Optimized](t, study, job)
		return got.Rebalances[0].Traded
	}
	free := traded(0, 0)
	rt.Equal(t, "plain minimum variance", traded(0.01, 0), free)
	rt.Equal(t, "a cost that no gain can cover", traded(0.05, 0.1), 0)
	if some := traded(0.002, 2); some <= 0 || some >= free {
		t.Errorf("at a moderate cost %v was traded, and %v at none", some, free)
	}
}

func TestLeastActiveRiskIsTheBenchmark(t *testing.T) {
	study := tradingStudy(t, nil)
	job := core.Optimization{Name: "j", Trading: monthly(study), Benchmark: equalWeights(t)}
	got, _ := runJob[core.Optimized](t, study, job)
	rt.Near(t, "the tracking error", got.Deviation(got.Constant), 0, 1e-12)
	rt.Near(t, "its first return", got.Benchmark[0], floats.Sum(study.Panel.Returns.Row(firstHeld))/assets, 1e-15)

	job.Benchmark = &data.Weights{Source: fileOf(t, "date,asset,weight", "2020-01-05,a1,0.6", "2020-01-05,a2,0.4")}
	got, _ = runJob[core.Optimized](t, study, job)
	rt.Near(t, "both, if it drifts", got.Deviation(got.Constant)+got.Deviation(got.Active(got.Ledger.Gross)), 0, 1e-9)

	partly := &data.Weights{Source: fileOf(t, "asset,weight", "a1,0.6", "a2,0.2", "other,0.2")}
	got, warnings := runJob[core.Optimized](t, study, core.Optimization{Name: "j", Benchmark: partly})
	wantClose(t, dense(got.Rebalances[0])[:4], []float64{0, 0.75, 0.25, 0}, 1e-10)
	rt.Equal(t, "the warning", strings.Contains(fmt.Sprint(warnings), "20% of the benchmark is uncovered"), true)
	job.Holdings = partly
	rt.Fails(t, jobError(t, study, job), "20% in other")
}

func indexOf(t *testing.T, study core.Study, rows int, weights ...float64) data.Series {
	lines := []string{"date,index"}
	for row, date := range study.Panel.Dates[:rows] {
		r := floats.Dot(weights, study.Panel.Returns.Row(row)[:len(weights)])
		lines = append(lines, strings.TrimSuffix(fmt.Sprint(data.FormatDate(date), ",", r), "NaN"))
	}
	return data.Series{Source: fileOf(t, lines...)}
}

func TestJobsFreezeAHaltedHolding(t *testing.T) {
	study := tradingStudy(t, func(returns *mat.Dense) {
		for row := firstHeld + 8; row < firstHeld+12; row++ {
			returns.Set(row, 0, math.NaN())
			returns.Set(row, 3, math.NaN())
		}
	})
	clean := tradingStudy(t, nil)
	optimized, _ := runJob[core.Optimized](t, study, core.Optimization{
		Name: "j", Trading: monthly(study), MinWeight: 0.01,
	})
	tracked, _ := runJob[core.Tracked](t, study, core.Track{
		Name: "j", Trading: monthly(study), Names: 3, Index: indexOf(t, clean, periods, 0.5, 0.3, 0.2),
	})
	for _, r := range []core.Rebalance{optimized.Rebalances[1], tracked.Rebalances[1]} {
		rt.Equal(t, "held before", r.Before.Of(0) > 0, true)
		rt.Equal(t, "the halted weights", []float64{r.After.Of(0), r.After.Of(3)}, []float64{r.Before.Of(0), r.Before.Of(3)})
		rt.Near(t, "the sum", floats.Sum(r.After.Weights), 1, 1e-10)
	}
}

func TestARebalanceIsSkippedIfNothingTrades(t *testing.T) {
	study := tradingStudy(t, func(returns *mat.Dense) {
		returns.SetRow(firstHeld+9, slices.Repeat([]float64{math.NaN()}, assets))
	})
	got, _ := runJob[core.Optimized](t, study, core.Optimization{Name: "j", Trading: monthly(study)})
	rt.Equal(t, "the second trade", got.Rebalances[1].First, study.Panel.Dates[firstHeld+20])
	rt.Equal(t, "the periods held", len(got.Ledger.Dates), periods-firstHeld)
}

func TestTrackFindsAnIndexOfTwo(t *testing.T) {
	study := tradingStudy(t, nil)
	job := core.Track{Name: "j", Names: 2, Index: indexOf(t, study, periods-5, 0.5, 0.5),
		From: study.Panel.Dates[firstHeld]}
	for _, job.Model = range []string{"", "m"} {
		got, warnings := runJob[core.Tracked](t, study, job)
		rt.Equal(t, "the names", got.Rebalances[0].After.Assets, []int{0, 1})
		wantClose(t, got.Rebalances[0].After.Weights, []float64{0.5, 0.5}, 1e-9)
		rt.Near(t, "the tracking error", got.Deviation(got.Constant), 0, 1e-9)
		rt.Equal(t, "with drift there is some", got.Deviation(got.Active(got.Ledger.Gross)) > 1e-4, true)
		rt.Equal(t, "the periods held", len(got.Ledger.Dates), periods-5-firstHeld)
		rt.Equal(t, "the warning", strings.Contains(fmt.Sprint(warnings), "and so does the job"), true)
	}
	job.MaxWeight = 0.4
	rt.Fails(t, jobError(t, study, job), "2 names × 0.4 = 0.8")
	job.Names, job.MaxWeight, job.MinWeight = 7, 0, 0.15
	rt.Fails(t, jobError(t, study, job), "7 names × 0.15 = 1.05")
}

func TestTrackDoesNotBuyTheIndexItself(t *testing.T) {
	study := tradingStudy(t, nil)
	for heading, bought := range map[string]bool{"a0": false, "a1": true, "other": true} {
		index := indexOf(t, study, periods, 1)
		text, err := os.ReadFile(index.Path)
		rt.Check(t, err)
		index.Source = fileOf(t, strings.Replace(string(text), "index", heading, 1))
		got, warnings := runJob[core.Tracked](t, study, core.Track{Name: "j", Names: 3, Index: index})
		rt.Equal(t, "bought under "+heading, got.Rebalances[0].After.Of(0) > 0, bought)
		rt.Equal(t, "warned", strings.Contains(fmt.Sprint(warnings), "is the index itself"), !bought)
	}
}

func TestTrackCoversShortHoldings(t *testing.T) {
	study := tradingStudy(t, nil)
	job := core.Track{Name: "j", Names: 2, Index: indexOf(t, study, periods, 0.5, 0.5)}
	job.Holdings = &data.Weights{Source: fileOf(t, "asset,weight", "a0,1.2", "a2,-0.2")}
	got, _ := runJob[core.Tracked](t, study, job)
	rt.Near(t, "bought plus sold", got.Rebalances[0].Traded, 0.7+0.5+0.2, 1e-9)
}

func TestLaterDataChangeNoEarlierTrade(t *testing.T) {
	const cut = firstHeld + 10
	rebalances := func(altered bool) []core.Rebalance {
		study := tradingStudy(t, func(returns *mat.Dense) {
			for row := cut; row < periods && altered; row++ {
				slices.Reverse(returns.RawRowView(row))
				returns.Set(row, assets-1, math.NaN())
			}
		})
		study.Models[0].Estimator = session.Choice{Name: "hfa", Options: risk.Options{"factors": 3}}
		study.Models[0].Selector, study.Models[0].Exposures = &session.Choice{Name: "greedy"}, []string{"given"}
		lines := []string{"date,asset,alpha", "2020-01-05,a1,0.001", "2020-01-05,a2,0"}
		if altered {
			lines = append(lines, data.FormatDate(study.Panel.Dates[cut])+",a2,0.003")
		}
		optimized, _ := runJob[core.Optimized](t, study, core.Optimization{
			Name: "j", Trading: monthly(study),
			Expected: &core.ExpectedReturns{Source: fileOf(t, lines...)},
		})
		tracked, _ := runJob[core.Tracked](t, study, core.Track{
			Name: "j", Trading: monthly(study), Names: 3, Index: indexOf(t, study, periods, 0.3, 0.3, 0.2, 0.1, 0.1),
		})
		return append(optimized.Rebalances, tracked.Rebalances...)
	}
	want, got := rebalances(false), rebalances(true)
	for k := range want {
		rt.Equal(t, fmt.Sprint("whether portfolio ", k, " stands"), slices.Equal(dense(got[k]), dense(want[k])), k%3 < 2)
	}
}
