package core_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var (
	marketPeriods = flag.Int("periods", 40, "how many of the last periods the tests on market data score")
	marketDraws   = flag.Uint64("draws", 1, "how many sets of random gaps they try")
)

const marketRefit = 10

// rawMarket is a file as its vendor gave it, with sectors.csv beside it.
type rawMarket struct {
	folder, file string
	kind         data.Kind
}

var (
	csi300  = rawMarket{"csi300", "prices.csv", data.Prices}
	sp500   = rawMarket{"sp500", "prices.csv", data.Prices}
	aShares = rawMarket{"a_shares", "returns.csv.gz", data.Simple}
)

func (m rawMarket) source(tb testing.TB, file string) data.Source {
	return rt.MarketData(tb, m.folder, file)
}

func (m rawMarket) load(tb testing.TB) *data.Panel {
	return loaded(tb, data.Spec{
		Returns: data.Returns{Source: m.source(tb, m.file), Kind: m.kind},
		Blocks:  []data.Block{{Name: "sector", Source: m.source(tb, "sectors.csv"), Industries: true, Column: "sector"}},
	})
}

// cleaned returns the stocks with no gap and under 15% zero returns, to be taken as given.
func (m rawMarket) cleaned(tb testing.TB) *data.Panel {
	if m != aShares {
		source := m.source(tb, "complete_log_returns.csv")
		return loaded(tb, data.Spec{Returns: data.Returns{Source: source, Kind: data.Log, Unscreened: true}})
	}
	return stocksWhere(tb, m.load(tb), func(returns []float64) bool {
		moves := slices.DeleteFunc(slices.Clone(returns), func(y float64) bool { return y == 0 })
		return !slices.ContainsFunc(returns, math.IsNaN) && 100*len(moves) > 85*len(returns)
	})
}

// neverHalted is false of returns with five zeros in a row, a gap that the cleaned files keep.
func neverHalted(returns []float64) bool {
	for t := 5; t <= len(returns); t++ {
		if slices.Equal(returns[t-5:t], make([]float64, 5)) {
			return false
		}
	}
	return true
}

// stocksWhere returns the stocks whose returns pass a test, to be taken as given.
func stocksWhere(tb testing.TB, raw *data.Panel, passes func(returns []float64) bool) *data.Panel {
	var assets []string
	var values []float64
	for i, asset := range raw.Assets {
		if returns := mat.Col(nil, i, returnsOf(raw)); passes(returns) {
			assets, values = append(assets, asset), append(values, returns...)
		}
	}
	panel, err := data.NewPanel(raw.Dates, assets, mat.NewDense(len(assets), len(raw.Dates), values).T())
	rt.Check(tb, err)
	panel.Unscreened = true
	return panel
}

func loaded(tb testing.TB, spec data.Spec) *data.Panel {
	tb.Helper()
	panel, err := data.Load(tb.Context(), spec)
	rt.Check(tb, err)
	return panel
}

func returnsOf(p *data.Panel) *mat.Dense {
	all := mat.NewDense(p.Returns.Rows, p.Returns.Stride, p.Returns.Data[:p.Returns.Rows*p.Returns.Stride])
	return all.Slice(0, p.Returns.Rows, 0, p.Returns.Cols).(*mat.Dense)
}

var statisticalModel = core.Model{
	Name: "ffa", Estimator: session.Choice{Name: "ffa", Options: risk.Options{"factors": 15}},
}

func fitThrough(tb testing.TB, panel *data.Panel, model core.Model, date time.Time) *core.Fitted {
	tb.Helper()
	fitted, err := orchestrator(tb, 0).Fit(tb.Context(), core.Study{Panel: panel, Models: []core.Model{model}}, "", date)
	rt.Check(tb, err)
	return fitted
}

// scoresOn returns the log-likelihood of each of the last periods of target, whose assets the panel must have,
// under the marginal of a model that is fitted to the whole panel.
func scoresOn(t *testing.T, panel, target *data.Panel) (scores []float64) {
	t.Helper()
	end := len(target.Dates)
	for first := end - *marketPeriods; first < end; first += marketRefit {
		fitted := fitThrough(t, panel, statisticalModel, target.Dates[first-1])
		var places, columns []int
		for place, asset := range fitted.Assets {
			if column := slices.Index(target.Assets, asset); column >= 0 {
				places, columns = append(places, place), append(columns, column)
			}
		}
		rt.Equal(t, "the assets with a forecast", len(places), len(target.Assets))
		fitted.Model.Assets = nil
		gaussian, err := factor.NewGaussian(kernel.New(1), fitted.Model.Among(places))
		rt.Check(t, err)
		returns := kernel.NewMatrix(min(marketRefit, end-first), len(columns))
		returns.Gather(target.Returns.Slice(first, first+returns.Rows), columns)
		for row := range returns.Rows {
			scores = append(scores, gaussian.Loglik(returns.Row(row)))
		}
	}
	return scores
}

// checkNoWorse allows the loss of a thousandth of a nat for each asset, beyond two standard errors.
func checkNoWorse(t *testing.T, panel, reference, target *data.Panel) {
	t.Helper()
	got, want := scoresOn(t, panel, target), scoresOn(t, reference, target)
	for i := range got {
		got[i] -= want[i]
	}
	gain, deviation := stat.MeanStdDev(got, nil)
	stderr := stat.StdErr(deviation, float64(len(got)))
	t.Logf("%d stocks score %.2f, and gain %+.2f ± %.2f", len(target.Assets), stat.Mean(want, nil), gain, stderr)
	if !(gain+2*stderr > -0.001*float64(len(target.Assets))) {
		t.Error("the forecast is worse")
	}
}

func TestRealRiskSurvivesRandomGaps(t *testing.T) {
	for _, market := range []rawMarket{csi300, sp500} {
		returns := returnsOf(market.cleaned(t))
		for kind, values := range map[data.Kind]*mat.Dense{data.Log: returns, data.Prices: pricesOf(returns)} {
			t.Run(market.folder+"/"+string(kind), func(t *testing.T) {
				riskOf := func(values *mat.Dense) (variance, covariance float64) {
					panel := loaded(t, data.Spec{Returns: data.Returns{Source: saved(t, values), Kind: kind}})
					return averages(fitThrough(t, panel, statisticalModel, time.Time{}).Model.Dense())
				}
				wantVariance, wantCovariance := riskOf(values)
				for seed := range *marketDraws {
					variance, covariance := riskOf(rt.Market{Returns: values}.WithGaps(seed, 0.2).Returns)
					t.Logf("variance ×%.4f, covariance ×%.4f", variance/wantVariance, covariance/wantCovariance)
					rt.Near(t, "the ratio of variances", variance/wantVariance, 1, 0.03)
					rt.Near(t, "the ratio of covariances", covariance/wantCovariance, 1, 0.03)
				}
			})
		}
	}
}

func TestRawMarketsWalkForward(t *testing.T) {
	models := []core.Model{
		statisticalModel,
		{Name: "hfa", Estimator: session.Choice{Name: "hfa"}},
		{Name: "ols", Estimator: session.Choice{Name: "ols"}},
	}
	for _, market := range []rawMarket{csi300, sp500, aShares} {
		t.Run(market.folder, func(t *testing.T) {
			panel := market.load(t)
			first := len(panel.Dates) - *marketPeriods
			comparison, err := orchestrator(t, 0).Run(t.Context(), core.Study{
				Panel: panel, Models: models,
				Backtest: &backtest.Schedule{From: panel.Dates[first], RefitEvery: marketRefit},
			})
			rt.Check(t, err)
			for _, s := range comparison.Summaries {
				t.Logf("%s: ℓ per asset %.3f, bias %.2f", s.Name, s.LoglikPerAsset, s.MinVarBias)
				rt.Equal(t, s.Name+"'s days and unconverged fits", []int{s.Days, s.Unconverged}, []int{*marketPeriods, 0})
			}
			for _, model := range models {
				for row := first; row < len(panel.Dates); row += 4 * marketRefit {
					checkSane(t, panel, row, fitThrough(t, panel, model, panel.Dates[row-1]))
				}
			}
		})
	}
}

// checkSane wants a volatility of 5% to 300% a year for every stock that had a return in the period before a row.
func checkSane(t *testing.T, panel *data.Panel, row int, fitted *core.Fitted) {
	t.Helper()
	volatilities, model := map[string]float64{}, fitted.Model
	for i, asset := range fitted.Assets {
		loadings := model.Exposures.RowView(i)
		volatilities[asset] = math.Sqrt(252 * (mat.Inner(loadings, model.FactorCovariance, loadings) + model.Specific[i]))
	}
	lowest, highest := math.Inf(1), 0.0
	for i, asset := range panel.Assets {
		if math.IsNaN(panel.Returns.At(row-1, i)) {
			continue
		}
		volatility := volatilities[asset]
		if lowest, highest = min(lowest, volatility), max(highest, volatility); !(volatility > 0.05 && volatility < 3) {
			t.Errorf("%s gives %s a volatility of %v", fitted.Name, asset, volatility)
		}
	}
	t.Logf("%s on %s: volatilities of %.2f to %.2f", fitted.Name, data.FormatDate(fitted.Date), lowest, highest)
}

func TestRawFileIsNoWorseThanTheCleanedOne(t *testing.T) {
	for _, market := range []rawMarket{csi300, sp500, aShares} {
		t.Run(market.folder, func(t *testing.T) {
			cleaned := market.cleaned(t)
			checkNoWorse(t, market.load(t), cleaned, stocksWhere(t, cleaned, neverHalted))
		})
	}
}

func TestCorruptStockWrecksNoOther(t *testing.T) {
	both := t.TempDir()
	for name, original := range map[string]string{"prices.csv": "prices.csv", "TT.csv": "corrupt_prices.csv"} {
		content, err := os.ReadFile(sp500.source(t, original).Path)
		rt.Check(t, err)
		rt.Check(t, os.WriteFile(filepath.Join(both, name), content, 0o600))
	}
	panel := loaded(t, data.Spec{Returns: data.Returns{Source: data.Source{Path: both}, Kind: data.Prices}})

	// The false jumps are thickest in 2015.
	target := sp500.cleaned(t)
	end := backtest.RowsThrough(target.Dates, time.Date(2016, 6, 30, 0, 0, 0, 0, time.UTC))
	target.Dates, target.Returns = target.Dates[:end], target.Returns.Slice(0, end)
	checkNoWorse(t, panel, sp500.load(t), target)

	fitted := fitThrough(t, panel, statisticalModel, target.Dates[end-1])
	prints := slices.DeleteFunc(kinds(fitted.Changes, "TT"), func(kind string) bool { return kind != "bad_print" })
	if t.Logf("%d bad prints", len(prints)); len(prints) < 150 {
		t.Error("too few are reported")
	}
}

// BenchmarkAShares fits the raw A-shares, and a complete panel of their size in which each gap, zero or jump
// is replaced by the mean of two other stocks' returns on that day.
func BenchmarkAShares(b *testing.B) {
	raw := aShares.load(b)
	filled, donors := mat.DenseCopyOf(returnsOf(raw)), returnsOf(aShares.cleaned(b))
	filled.Apply(func(t, i int, y float64) float64 {
		if y != 0 && math.Abs(y) < 0.25 {
			return y
		}
		return (donors.At(t, i%donors.RawMatrix().Cols) + donors.At(t, (i+t+1)%donors.RawMatrix().Cols)) / 2
	}, filled)
	complete, err := data.NewPanel(raw.Dates, raw.Assets, filled)
	rt.Check(b, err)
	complete.Unscreened = true
	for name, panel := range map[string]*data.Panel{"ragged": raw, "complete": complete} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.ReportMetric(float64(fitThrough(b, panel, statisticalModel, time.Time{}).Iterations), "iterations")
			}
		})
	}
}
