package core_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// oneFactor returns a market in which every asset has a volatility of 2%, and every pair a correlation of 0.64.
func oneFactor(periods, assets int) rt.Market {
	common := rt.Mul(rt.Normals(1, periods, 1), mat.NewDense(1, assets, slices.Repeat([]float64{0.8}, assets)))
	returns := rt.Plus(common, 0.6, rt.Normals(2, periods, assets))
	returns.Scale(0.02, returns)
	return rt.Market{Returns: returns}
}

// saved writes a table as a user would have it, with empty cells for gaps.
func saved(t *testing.T, values *mat.Dense) data.Source {
	rows, cols := values.Dims()
	text := []byte("date," + strings.Join(rt.Names("a", cols), ","))
	for row, date := range rt.Dates(rows) {
		text = date.AppendFormat(append(text, '\n'), time.DateOnly)
		for _, v := range values.RawRowView(row) {
			text = append(text, strings.Replace(fmt.Sprint(",", v), "NaN", "", 1)...)
		}
	}
	path := filepath.Join(t.TempDir(), "table.csv")
	rt.Check(t, os.WriteFile(path, text, 0o600))
	return data.Source{Path: path}
}

func ffaStudy(t *testing.T, values *mat.Dense, kind data.Kind, factors int) core.Study {
	return core.Study{
		Data: data.Spec{Returns: data.Returns{Source: saved(t, values), Kind: kind}},
		Models: []core.Model{{
			Name: "ffa", Memory: risk.Memory{Window: 10_000},
			Estimator: session.Choice{Name: "ffa", Options: risk.Options{"factors": factors}},
		}},
	}
}

func fitOf(t *testing.T, study core.Study) (*core.Fitted, *mat.SymDense) {
	t.Helper()
	fitted, err := orchestrator(t, 2).Fit(t.Context(), study, "", time.Time{})
	rt.Check(t, err)
	omega := fitted.Model.Dense()
	if !new(mat.Cholesky).Factorize(omega) {
		t.Fatal("the model is not positive definite")
	}
	return fitted, omega
}

// correlation is that of the first asset with another.
func correlation(omega mat.Matrix, other int) float64 {
	return omega.At(0, other) / math.Sqrt(omega.At(0, 0)*omega.At(other, other))
}

func kinds(changes []data.Change, asset string) (found []string) {
	for _, c := range changes {
		if c.Asset == asset {
			found = append(found, c.Kind)
		}
	}
	return found
}

// pricesOf returns the prices behind log returns.
func pricesOf(returns *mat.Dense) *mat.Dense {
	prices := mat.DenseCopyOf(returns)
	for row := 1; row < prices.RawMatrix().Rows; row++ {
		floats.Add(prices.RawRowView(row), prices.RawRowView(row-1))
	}
	prices.Apply(func(_, _ int, sum float64) float64 { return 100 * math.Exp(sum) }, prices)
	return prices
}

func TestHalfMissingStockKeepsItsRisk(t *testing.T) {
	market := oneFactor(100, 10)
	for period := range 100 {
		market.Returns.Set(period, 0, math.Copysign(0.02, market.Returns.At(period, 1)))
	}
	_, whole := fitOf(t, ffaStudy(t, market.Returns, data.Log, 1))
	for period := 0; period < 100; period += 2 {
		market.Returns.Set(period, 0, math.NaN())
	}
	fitted, omega := fitOf(t, ffaStudy(t, market.Returns, data.Log, 1))
	rt.Near(t, "its volatility", math.Sqrt(omega.At(0, 0)), 0.02, 0.0015)
	rt.Near(t, "its correlation", correlation(omega, 2), correlation(whole, 2), 0.07)
	rt.Equal(t, "the thin assets", fitted.Thin, nil)
}

// averages returns the mean variance and the mean covariance.
func averages(omega *mat.SymDense) (variance, covariance float64) {
	n := float64(omega.SymmetricDim())
	return mat.Trace(omega) / n, (mat.Sum(omega) - mat.Trace(omega)) / (n * (n - 1))
}

func TestRandomGapsLeaveRiskAsItWas(t *testing.T) {
	returns := oneFactor(500, 40).Returns
	for kind, values := range map[data.Kind]*mat.Dense{data.Log: returns, data.Prices: pricesOf(returns)} {
		_, whole := fitOf(t, ffaStudy(t, values, kind, 3))
		_, ragged := fitOf(t, ffaStudy(t, rt.Market{Returns: values}.WithGaps(3, 0.2).Returns, kind, 3))
		wantVariance, wantCovariance := averages(whole)
		variance, covariance := averages(ragged)
		rt.Near(t, string(kind)+": the ratio of variances", variance/wantVariance, 1, 0.03)
		rt.Near(t, string(kind)+": the ratio of covariances", covariance/wantCovariance, 1, 0.03)
	}
}

func TestMoveOverAGapCountsAsTwoDays(t *testing.T) {
	// One asset, and no factors: 100 moves of 1%, and then 10, missing, 12.
	prices := []float64{10}
	for range 50 {
		prices = append(prices, 10*math.Exp(0.01), 10)
	}
	prices = append(prices, math.NaN(), 12)
	_, omega := fitOf(t, ffaStudy(t, mat.NewDense(len(prices), 1, prices), data.Prices, 0))
	rt.Near(t, "the variance", omega.At(0, 0), (100*0.01*0.01+math.Pow(math.Log(1.2), 2)/2)/101, 1e-9)
}

func TestCrashInsideAGapSetsTheLoading(t *testing.T) {
	const crash = 150
	common := rt.Normals(1, 200, 1)
	common.Set(crash, 0, -20)
	returns := rt.Plus(rt.Mul(common, mat.NewDense(1, 30, slices.Repeat([]float64{1}, 30))), 0.1, rt.Normals(2, 200, 30))
	returns.Set(crash, 0, -40)
	returns.Scale(0.005, returns)
	prices := pricesOf(returns)
	prices.Set(crash, 0, math.NaN())
	_, omega := fitOf(t, ffaStudy(t, prices, data.Prices, 1))

	// Least squares on the true factor, with the two periods as one observation of half the weight.
	f, y := mat.Col(nil, 0, common), mat.Col(nil, 0, returns)
	for _, series := range [][]float64{f, y} {
		series[0], series[crash], series[crash+1] = 0, (series[crash]+series[crash+1])/math.Sqrt2, 0
	}
	rt.Near(t, "its loading over another's", omega.At(0, 1)/omega.At(2, 1), floats.Dot(f, y)/floats.Dot(f, f)/0.005, 0.03)
}

func TestHaltedAndConstantColumnsAreNeverRiskless(t *testing.T) {
	market := oneFactor(200, 10)
	market.Fill(0, 60, 150, 0)
	market.Fill(1, 0, 200, 0)
	study := ffaStudy(t, market.Returns, data.Log, 1)
	fitted, omega := fitOf(t, study)
	for i, asset := range []string{"a0", "a1"} {
		rt.Near(t, asset+"'s volatility", math.Sqrt(omega.At(i, i)), 0.02, 0.003)
		rt.Equal(t, "what is reported of "+asset, kinds(fitted.Changes, asset), []string{"halt"})
	}

	study.Data.Returns.Unscreened = true
	_, omega = fitOf(t, study)
	rt.Near(t, "the volatility with zeros as given", math.Sqrt(omega.At(0, 0)), 0.02*math.Sqrt(110.0/200), 0.002)
	rt.Near(t, "the constant column's", math.Sqrt(omega.At(1, 1)), 0.02, 0.003)
}

func TestStatusFileMarksHaltsTooShortToSee(t *testing.T) {
	market, status := oneFactor(200, 10), rt.Market{Returns: mat.NewDense(200, 10, slices.Repeat([]float64{1}, 2000))}
	for first := 10; first < 200; first += 10 {
		market.Fill(0, first, first+4, 0)
		market.Returns.Set(first+4, 0, math.Sqrt(5)*market.Returns.At(first+4, 0))
		status.Fill(0, first, first+4, 0)
	}
	study := ffaStudy(t, market.Returns, data.Log, 1)
	study.Data.Status = &data.Flags{Source: saved(t, status.Returns)}
	fitted, omega := fitOf(t, study)
	rt.Equal(t, "the halts", len(kinds(fitted.Changes, "a0")), 19)
	rt.Near(t, "its correlation", correlation(omega, 1), 0.64, 0.1)
}

func TestListingIsThinAndDelistingLeavesItsHistory(t *testing.T) {
	market := oneFactor(200, 10)
	market.Fill(0, 0, 195, math.NaN())
	market.Returns.Set(195, 0, 3.06)
	market.Fill(1, 120, 200, math.NaN())
	fitted, omega := fitOf(t, ffaStudy(t, market.Returns, data.Simple, 1))
	rt.Equal(t, "the assets", fitted.Assets, slices.Delete(rt.Names("a", 10), 1, 2))
	rt.Equal(t, "which are thin", fitted.Thin, append([]bool{true}, make([]bool, 8)...))
	rt.Near(t, "the listing's volatility", math.Sqrt(omega.At(0, 0)), 0.02, 0.003)
	rt.Near(t, "its correlation", correlation(omega, 1), 0.64, 0.1)
	rt.Equal(t, "what is reported", slices.Concat(kinds(fitted.Changes, "a0"), kinds(fitted.Changes, "a1")),
		[]string{"listing", "delisting"})

	market.Fill(1, 0, 200, math.NaN())
	without, _ := fitOf(t, ffaStudy(t, market.Returns, data.Simple, 1))
	if slices.Equal(without.Model.Specific, fitted.Model.Specific) {
		t.Error("the delisted asset's history made no difference")
	}
}

func TestContradictoryPairsGiveAValidModel(t *testing.T) {
	moves := rt.Normals(3, 90, 1)
	returns := mat.NewDense(90, 3, nil)
	for period := range 90 {
		y, none := 0.01*moves.At(period, 0), math.NaN()
		returns.SetRow(period, [][]float64{{y, y, none}, {none, y, y}, {y, none, -y}}[period%3])
	}
	for factors := range 3 {
		fitted, _ := fitOf(t, ffaStudy(t, returns, data.Log, factors))
		rt.Equal(t, "the assets", fitted.Assets, rt.Names("a", 3))
	}
}

func TestEmptyColumnIsNamedAndLeftOut(t *testing.T) {
	market := oneFactor(5, 10)
	market.Fill(4, 0, 5, math.NaN())
	fitted, _ := fitOf(t, ffaStudy(t, market.Returns, data.Log, 2))
	rt.Equal(t, "the assets", fitted.Assets, slices.Delete(rt.Names("a", 10), 4, 5))
	rt.Equal(t, "it is named", strings.Contains(strings.Join(fitted.Warnings, "\n"), "left out: 1 (a4)"), true)
}

func TestBadPrintsWreckNoForecastButAreScored(t *testing.T) {
	prices := pricesOf(oneFactor(300, 10).Returns)
	_, clean := fitOf(t, ffaStudy(t, prices, data.Prices, 1))
	for _, period := range []int{40, 100, 101, 170, 250, 290} {
		prices.Set(period, 0, prices.At(period, 0)*[]float64{0.01, 2}[period/10%2])
	}
	study := ffaStudy(t, prices, data.Prices, 1)
	_, omega := fitOf(t, study)
	rt.NearMatrix(t, "the covariance", omega, clean, 0.02)

	study.Backtest = &backtest.Schedule{From: rt.Dates(291)[290], To: rt.Dates(291)[290]}
	if period := rt.Records(t, orchestrator(t, 1), study)[0].Periods[0]; period.Assets != 10 || period.Loglik > -1000 {
		t.Errorf("the day of a bad print scores %v on %d assets", period.Loglik, period.Assets)
	}
}

func TestUniverseFileGivesTheModelOfItsMembers(t *testing.T) {
	market, members := oneFactor(120, 10), rt.Market{Returns: mat.NewDense(120, 10, slices.Repeat([]float64{1}, 1200))}
	members.Fill(8, 100, 120, 0)
	members.Fill(9, 0, 120, 0)
	members.Fill(7, 0, 110, 0)
	study := ffaStudy(t, market.Returns, data.Log, 1)
	study.Data.Universe = &data.Flags{Source: saved(t, members.Returns)}
	_, want := fitOf(t, ffaStudy(t, mat.DenseCopyOf(market.Returns.Slice(0, 120, 0, 8)), data.Log, 1))
	_, got := fitOf(t, study)
	rt.NearMatrix(t, "the covariance", got, want, 1e-6)

	study.Backtest = &backtest.Schedule{From: rt.Dates(100)[99]}
	periods := rt.Records(t, orchestrator(t, 1), study)[0].Periods
	rt.Equal(t, "the assets scored", []int{periods[1].Assets, periods[2].Assets, periods[11].Assets, periods[12].Assets},
		[]int{8, 7, 7, 8})
	rt.Equal(t, "a late member with a long history is thin", periods[12].Thin, 0)
}

// messy returns a market with every kind of gap, some of them under way at row 84.
func messy() rt.Market {
	market := rt.Draw(5, periods, assets, 3, 2).WithGaps(4, 0.03)
	market.Fill(0, 0, 80, math.NaN())
	market.Fill(1, 0, 86, math.NaN())
	market.Fill(2, 70, periods, math.NaN())
	market.Fill(3, 81, 88, 0)
	market.Fill(4, 83, 84, 0.9)
	market.Fill(4, 85, 86, -0.9)
	return market
}

func screenedStudy(t *testing.T, market rt.Market) core.Study {
	panel := market.Panel(t)
	panel.Unscreened, panel.Kind = false, data.Log
	return rt.Study(panel, scored)
}

func TestRaggedWalkSeesNoFutureAndScoresModelsAlike(t *testing.T) {
	const cut = 84
	altered := messy()
	altered.Returns.Slice(cut, periods, 0, assets).(*mat.Dense).Copy(rt.Draw(6, periods-cut, assets, 0, 1).Returns)
	want := rt.Records(t, orchestrator(t, 1), screenedStudy(t, messy()))
	got := rt.Records(t, orchestrator(t, 2), screenedStudy(t, altered))
	for i, w := range want {
		rt.Equal(t, w.Name+" before the change", got[i].Periods[:cut-(periods-scored)], w.Periods[:cut-(periods-scored)])
		for row, period := range w.Periods {
			first := want[0].Periods[row]
			rt.Equal(t, w.Name+"'s assets", []int{period.Assets, period.Thin}, []int{first.Assets, first.Thin})
		}
	}
	rt.Equal(t, "thin assets in the last period", want[0].Periods[scored-1].Thin, 2)
}

func TestRaggedScoreIsTheDensityOfTheObservedReturns(t *testing.T) {
	market := messy()
	o, study := orchestrator(t, 1), screenedStudy(t, market)
	const row = 82
	study.Backtest.From = study.Panel.Dates[row]
	for _, record := range rt.Records(t, o, study) {
		fitted, err := o.Fit(t.Context(), study, record.Name, study.Panel.Dates[row-1])
		rt.Check(t, err)
		byColumn := mat.NewDense(1, len(fitted.Assets), nil)
		for i, name := range fitted.Assets {
			byColumn.Set(0, i, market.Returns.At(row, slices.Index(study.Panel.Assets, name)))
		}
		fitted.Model.Assets = nil
		rt.Near(t, record.Name+"'s score", record.Periods[0].Loglik, rt.ObservedScore(fitted.Model, byColumn, 0), 1e-6)
	}
}
