package core_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/signals"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// noise returns independent log returns of 2% a day.
func noise(seed uint64, periods, assets int) *mat.Dense {
	returns := rt.Normals(seed, periods, assets)
	returns.Scale(0.02, returns)
	return returns
}

// signal gives an exposure's value for an asset, on the date of a row of returns.
type signal func(row, asset int) float64

// panelWith adds the exposures x0, x1, … to returns, with rows on one date in every so many.
func panelWith(t *testing.T, returns *mat.Dense, every int, columns ...signal) *data.Panel {
	panel := rt.Market{Returns: returns}.Panel(t)
	e, values := data.Exposures{Name: "signals", Columns: rt.Names("x", len(columns))}, []float64{}
	for row := 0; row < len(panel.Dates); row += every {
		for asset, name := range panel.Assets {
			e.Dates, e.Assets = append(e.Dates, panel.Dates[row]), append(e.Assets, name)
			for _, column := range columns {
				values = append(values, column(row, asset))
			}
		}
	}
	e.Values = mat.NewDense(len(e.Assets), len(columns), values)
	rt.Check(t, panel.AddExposures(e))
	return panel
}

func runFactorTest(t *testing.T, workers int, panel *data.Panel, job core.FactorTest) (*core.FactorsTested, []string) {
	t.Helper()
	job.Name = "all"
	results, err := orchestrator(t, workers).Run(t.Context(), core.Study{Panel: panel, Jobs: []core.Job{job}})
	rt.Check(t, err)
	return results.Jobs[0].Outcome.(*core.FactorsTested), results.Jobs[0].Warnings
}

func factorsOf(t *testing.T, panel *data.Panel, job core.FactorTest) []factortest.Factor {
	t.Helper()
	tested, _ := runFactorTest(t, 1, panel, job)
	return tested.Factors
}

func TestTheSameDaysReturnForetellsNothing(t *testing.T) {
	returns := noise(1, 250, 50)
	f := factorsOf(t, panelWith(t, returns, 1, returns.At), core.FactorTest{})[0]
	rt.Near(t, "the rank IC", f.RankIC.Mean, 0, 3/math.Sqrt(249*49))
	rt.Near(t, "the long-short t", f.Sorts[0].LongShort.MeanGross.T(), 0, 3)
	lowest := f.Sorts[0].Quantiles[0]
	rt.Near(t, "the turnover of a quantile", lowest.Performance().Turnover/lowest.PeriodsPerYear, 0.8, 0.03)
}

func TestAPlantedSignalIsFoundAndDecays(t *testing.T) {
	x, returns := rt.Normals(2, 200, 100), noise(3, 200, 100)
	returns.Apply(func(row, asset int, r float64) float64 { return r + 0.002*x.At(max(row-1, 0), asset) }, returns)
	f := factorsOf(t, panelWith(t, returns, 1, x.At), core.FactorTest{})[0]
	rt.Near(t, "the IC", f.IC.Mean, 0.1, 0.02)
	rt.Near(t, "the slope", f.Slope.Mean, 0.002, 0.0004)
	rt.Near(t, "the long-short return", f.Sorts[0].LongShort.MeanGross.Mean, 0.002*2*1.4, 0.0013) // a normal's top fifth
	rt.Near(t, "the IC with the fifth period", f.Horizons[1].Last.Mean, 0, 0.02)
	rt.Near(t, "the IC with five periods", f.Horizons[1].Whole.Mean, 0.095/math.Sqrt(5), 0.02)
	rt.Equal(t, "significant", f.RankIC.Holm < 1e-6, true)
}

func TestTiesIgnoreTheOrderOfAssets(t *testing.T) {
	returns, tied := noise(4, 30, 10), []float64{-1, 0, 0, 0, 0, 0, 0, 0, 0, 1}
	var first float64
	for asset, weight := range tied { // the eight tied ones are in both legs alike, so they cancel
		first += weight / 2 * math.Expm1(returns.At(1, asset))
	}
	var want []float64
	for _, order := range [][]int{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {4, 9, 1, 7, 3, 0, 8, 2, 6, 5}} {
		listed := mat.NewDense(30, 10, nil)
		listed.Apply(func(row, asset int, _ float64) float64 { return returns.At(row, order[asset]) }, listed)
		panel := panelWith(t, listed, 5, func(_, asset int) float64 { return tied[order[asset]] })
		got := factorsOf(t, panel, core.FactorTest{})[0].Sorts[0].LongShort.Gross
		if rt.Near(t, "the first return", got[0], first, 1e-15); want == nil {
			want = got
		}
		rt.NearMatrix(t, "the returns", mat.NewVecDense(29, got), mat.NewVecDense(29, want), 1e-13)
	}
}

func TestQuantilesDriftAndKeepWhatIsHalted(t *testing.T) {
	nan, up := math.NaN(), math.Log(1.2)
	returns := mat.NewDense(5, 4, []float64{
		0.01, -0.01, 0.01, -0.01, // the sort at this close puts the last two on top
		0, 0, up, 0,
		0, 0, -up, 0,
		0, 0, 0, nan, // the sort at this close would swap them out, but the last is halted
		0, 0, 0, up,
	})
	panel := panelWith(t, returns, 3, func(row, asset int) float64 { return float64(asset * (1 - row)) })
	panel.Unscreened = true
	job := core.FactorTest{Quantiles: 2, Cost: 0.01}
	top := factorsOf(t, panel, job)[0].Sorts[0].Quantiles[1]
	rt.Near(t, "a rise and its undoing", (1+top.Gross[0])*(1+top.Gross[1]), 1, 1e-15)
	rt.Near(t, "the frozen half's gain", top.Gross[3], 0.1, 1e-15)
	rt.Near(t, "the turnover", top.Turnover[3], 0.5, 1e-15)
	rt.Near(t, "the cost of a sale and a purchase", top.Gross[3]-top.Net[3], 0.01*1.1, 1e-15)
}

func TestRebalancingSchedules(t *testing.T) {
	panel := panelWith(t, noise(5, 100, 10), 20, rt.Normals(6, 100, 10).At) // from 1 January, with every day
	for schedule, want := range map[factortest.Schedule]int{{}: 5, {Periods: 10}: 10, {Calendar: signals.EveryMonth}: 4} {
		f := factorsOf(t, panel, core.FactorTest{Rebalance: schedule})[0]
		rt.Equal(t, fmt.Sprint("rebalances by ", schedule), f.Rebalances, want)
		rt.Equal(t, "the periods with a rank IC", f.RankIC.Periods, 99)
	}
}

func TestJointSlopesAreThoseOfARegressionWithDummies(t *testing.T) {
	const assets = 30
	returns, x := noise(7, 2, assets), rt.Normals(8, assets, 2)
	panel, design := rt.Market{Returns: returns}.Panel(t), mat.NewDense(assets, 5, nil)
	given, labels, y := mat.NewDense(assets, 4, nil), make([]string, assets), mat.NewVecDense(assets, nil)
	for i := range assets {
		labels[i] = []string{"", "banks", "mines"}[i%3]
		given.SetRow(i, []float64{x.At(i, 0), 2 * x.At(i, 0), float64(i % 3), x.At(i, 1)})
		copy(design.RawRowView(i), x.RawRowView(i))
		design.Set(i, 2+i%3, 1)
		y.SetVec(i, math.Expm1(returns.At(0, i)))
	}
	rt.Check(t, panel.AddIndustries(data.Industries{Name: "sector", Assets: panel.Assets, Labels: labels}))
	rt.Check(t, panel.AddExposures(data.Exposures{
		Name: "styles", Assets: panel.Assets, Columns: []string{"a", "twice_a", "by_sector", "b"}, Values: given,
		Standardize: data.AsGiven, Market: true,
	}))
	var want mat.VecDense
	rt.Check(t, want.SolveVec(design, y))
	tested, warnings := runFactorTest(t, 1, panel, core.FactorTest{})
	rt.Near(t, "a", tested.Factors[0].JointSlope.Values[0], want.AtVec(0), 1e-15)
	rt.Near(t, "b", tested.Factors[3].JointSlope.Values[0], want.AtVec(1), 1e-15)
	rt.Equal(t, "the warnings", warnings, []string{
		"twice_a, by_sector: no joint slope, as the assets are too few, " +
			"or industries and earlier factors already hold the same",
	})
}

func TestFactorTestsIgnoreWorkersAndLaterData(t *testing.T) {
	const periods, assets, cut = 24, 600, 15
	run := func(workers int, laterSeed uint64) []factortest.Factor {
		returns, x := noise(9, periods, assets), rt.Normals(10, periods+1, assets)
		for row := cut; row < periods; row++ {
			returns.SetRow(row, noise(laterSeed, periods, assets).RawRowView(row))
			x.SetRow(row-1, returns.RawRowView(row-1))
		}
		panel := panelWith(t, returns, 2, x.At, func(row, asset int) float64 { return math.Round(x.At(row/2, asset)) })
		tested, _ := runFactorTest(t, workers, panel, core.FactorTest{DoubleSort: []string{"x1"}})
		return tested.Factors
	}
	one, altered := run(1, 11), run(1, 12)
	rt.Equal(t, "the same on three workers", fmt.Sprint(run(3, 11)) == fmt.Sprint(one), true)
	for k, f := range one {
		for i, series := range [][2][]float64{
			{f.RankIC.Values, altered[k].RankIC.Values}, {f.JointSlope.Values, altered[k].JointSlope.Values},
			{f.Sorts[0].LongShort.Net, altered[k].Sorts[0].LongShort.Net},
		} {
			rt.Equal(t, fmt.Sprint("series ", i, " before the change"), series[0][:cut-1], series[1][:cut-1])
			rt.Equal(t, "it differs then", series[0][cut-1] != series[1][cut-1], true)
		}
	}
}

func TestFactorTestsRefuseBadSettings(t *testing.T) {
	panel := panelWith(t, noise(13, 20, 10), 5, rt.Normals(14, 20, 10).At, rt.Normals(15, 20, 10).At)
	type settings = factortest.Settings
	for want, job := range map[string]core.FactorTest{
		`exposures: no block or column of exposures is named "x9"`: {Exposures: []string{"x9"}},
		"exposures: there is no factor":                            {Except: []string{"signals"}},
		"from: is after the last return":                           {From: panel.Dates[19].AddDate(0, 0, 1)},
		"to: is before 2020-01-02":                                 {To: panel.Dates[0]},
		`market_value: the study has no field "cap"`:               {MarketValue: "cap"},
		`alpha_against: the study has no series "SMB"`:             {AlphaAgainst: []string{"SMB"}},
		"double_sort: no block":                                    {DoubleSort: []string{"size"}},
		"cost: must be a fraction":                                 {Settings: settings{Cost: 10}},
		"quantiles: must be from 2":                                {Settings: settings{Quantiles: 1}},
		"tried: counts the factors tested here too":                {Settings: settings{Tried: 1}},
	} {
		job.Name = "all"
		_, err := orchestrator(t, 1).Validate(t.Context(), core.Study{Panel: panel, Jobs: []core.Job{job}})
		rt.Fails(t, err, "factor_test.all."+want)
	}
}

// monthlyShares returns the first assets of the monthly A-shares: their log returns, and their honest exposures.
func monthlyShares(t *testing.T, assets int) (*mat.Dense, []signal) {
	source := rt.MarketData(t, "a_shares", "monthly.csv.gz")
	panel, err := data.Load(t.Context(), data.Spec{
		Returns: data.Returns{Source: source, Column: "ret_1m", Kind: data.Simple},
		Blocks:  []data.Block{{Name: "monthly", Source: source}},
	})
	rt.Check(t, err)
	view, err := panel.Columns([]string{"float_mcap", "turnover_21d", "vol_63d", "ret_1m", "mom_12_1", "is_st"})
	rt.Check(t, err)
	returns, rows := mat.NewDense(len(panel.Dates), assets, nil), view.Raw()
	returns.Apply(func(row, asset int, _ float64) float64 { return math.Log1p(panel.Returns.At(row, asset)) }, returns)
	var columns []signal
	for _, column := range rows.Columns {
		values := mat.NewDense(len(panel.Dates), assets, nil)
		for row := range panel.Dates {
			rows.MoveBefore(row + 1)
			column.Read(values.RawRowView(row))
		}
		columns = append(columns, values.At)
	}
	return returns, columns
}

// Returns are dealt anew among the assets that have one in each month, which keeps their tails, ties and gaps.
// shuffleReturns deals each period's returns anew among the assets that have one.
func shuffleReturns(panel *data.Panel, random *rand.Rand) {
	for row := range panel.Returns.Rows {
		returns := panel.Returns.Row(row)
		dealt := slices.DeleteFunc(slices.Clone(returns), math.IsNaN)
		random.Shuffle(len(dealt), func(i, j int) { dealt[i], dealt[j] = dealt[j], dealt[i] })
		for i, r := range returns {
			if !math.IsNaN(r) {
				returns[i], dealt = dealt[0], dealt[1:]
			}
		}
	}
}

func TestOnShuffledRealReturnsOnlyChanceIsSignificant(t *testing.T) {
	const shuffles = 60
	returns, columns := monthlyShares(t, 300)
	panel, random := panelWith(t, returns, 1, columns...), rand.New(rand.NewPCG(1, 1))
	var passes, misled [3]float64
	for range shuffles {
		shuffleReturns(panel, random)
		var discovers [3]float64
		for _, f := range factorsOf(t, panel, core.FactorTest{Horizons: []int{1}}) {
			for i, e := range []factortest.Estimate{f.RankIC.Estimate, f.Sorts[0].LongShort.MeanGross, f.JointSlope.Estimate} {
				if e.P < 0.05 {
					passes[i] += 1.0 / float64(shuffles*len(columns))
				}
				if e.Holm < 0.05 {
					discovers[i] = 1.0 / shuffles
				}
			}
		}
		floats.Add(misled[:], discovers[:])
	}
	for i, name := range []string{"rank ICs", "long-short returns", "joint slopes"} {
		t.Logf("%s: %.1f%% pass alone; %.1f%% of shuffles have a discovery", name, 100*passes[i], 100*misled[i])
		rt.Near(t, "the share of "+name+" that pass", passes[i], 0.05, 3*math.Sqrt(0.05/float64(shuffles*len(columns))))
		rt.Near(t, "the share of shuffles with a discovery", misled[i], 0.05, 3*math.Sqrt(0.05/shuffles))
	}
}
