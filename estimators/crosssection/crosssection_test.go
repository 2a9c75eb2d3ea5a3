package crosssection_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/crosssection"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const periods, assets = 60, 18

func fit(t *testing.T, p risk.Problem) *risk.Model {
	t.Helper()
	result, err := crosssection.New().Fit(t.Context(), p)
	rt.Check(t, err)
	return result.Model
}

func explain(t *testing.T, p risk.Problem) *risk.Explanation {
	t.Helper()
	past, err := crosssection.New().Explain(t.Context(), p)
	rt.Check(t, err)
	return past
}

// dated returns an update in which two styles are drawn anew at the close of every given number of periods.
func dated(market rt.Market, every int) risk.Update {
	u := market.Update()
	for t := 0; t < periods; t += every {
		market.Exposures = rt.Normals(uint64(100+t), assets, 2)
		exposures := market.Update().Exposures[0]
		exposures.Date, u.Exposures = u.Dates[t], append(u.Exposures, exposures)
	}
	return u
}

func problem(t *testing.T, updates ...risk.Update) risk.Problem {
	t.Helper()
	p := risk.Problem{History: &risk.History{}}
	for _, u := range updates {
		rt.Check(t, p.History.Apply(u))
	}
	p.Set = risk.FullSet(len(p.History.Exposures().Candidates))
	return p
}

func TestEachPeriodIsRegressedOnTheExposuresBefore(t *testing.T) {
	market := rt.Draw(1, periods, assets, 0, 2).WithGaps(1, 0.1)
	u := dated(market, 1)
	p, slopes := problem(t, u), mat.NewDense(periods-1, 2, nil)
	var squares, weights []float64 // of the first asset's residuals
	for period := 1; period < periods; period++ {
		places, y := rt.Observed(market.Returns, period, risk.FullSet(assets).Candidates)
		b := kernel.NewMatrix(2, len(places))
		b.Gather(u.Exposures[period-1].Values, places)
		var f mat.VecDense
		rt.Check(t, f.SolveVec(b.Dense().T(), mat.NewVecDense(len(y), y)))
		slopes.SetRow(period-1, f.RawVector().Data)
		if residual := y[0] - mat.Dot(&f, b.Dense().ColView(0)); places[0] == 0 {
			squares, weights = append(squares, residual*residual), append(weights, math.Exp2(float64(period)/200))
		}
	}
	past, model := explain(t, p), fit(t, p)
	rt.Equal(t, "the first period is unknown", math.IsNaN(past.FactorReturns.At(0, 0)), true)
	rt.NearMatrix(t, "the factor returns", past.FactorReturns.Slice(1, periods).Dense(), slopes, 1e-12)
	rt.NearMatrix(t, "X", model.FactorCovariance, rt.Moments(slopes, p.Memory), 1e-12)
	rt.NearMatrix(t, "B", model.Exposures, u.Exposures[periods-1].Values.Dense().T(), 0)
	rt.Near(t, "R over the textbook's", model.Specific[0]/stat.Mean(squares, weights), 1, 1e-12)
}

func TestAnIndustryAloneReturnsItsMean(t *testing.T) {
	market := rt.Draw(2, periods, assets, 0, 2)
	market.Exposures = mat.NewDense(assets, 3, nil)
	for i := range assets {
		market.Exposures.Set(i, i/6, 1)
		if i >= 12 {
			market.Fill(i, 0, 20, math.NaN()) // the last industry lists late
		}
	}
	u := market.Update()
	u.Exposures[0].Candidates = rt.Candidates(3)
	p, means := problem(t, u), mat.NewDense(periods, 3, nil)
	means.Apply(func(period, j int, _ float64) float64 {
		return stat.Mean(market.Returns.RawRowView(period)[6*j:6*j+6], nil)
	}, means)
	past, listed := explain(t, p), mat.DenseCopyOf(means.Slice(20, periods, 0, 3))
	rt.NearMatrix(t, "the factor returns", past.FactorReturns.Slice(20, periods).Dense(), listed, 1e-12)
	rt.Equal(t, "an empty industry's is unknown", math.IsNaN(past.FactorReturns.At(19, 2)), true)
	rt.Near(t, "its variance, which is of its own periods",
		fit(t, p).FactorCovariance.At(2, 2), rt.Moments(listed, p.Memory).At(2, 2), 1e-18)
}

func TestKeptRegressionsFollowAmendments(t *testing.T) {
	u := dated(rt.Draw(3, periods, assets, 0, 2), 20)
	p, updates := problem(t, u), []risk.Update{u}
	for _, change := range []risk.Update{
		{Cells: []risk.Cell{{Period: 30, Asset: 4, Return: math.NaN(), Span: 1}}},
		{Cells: []risk.Cell{{Period: 31, Asset: 4, Return: 0.2, Span: 2}}},
		{Universe: risk.FullSet(assets - 3).Candidates},
	} {
		before := fit(t, p)
		rt.Check(t, p.History.Apply(change))
		updates = append(updates, change)
		rt.Equal(t, "the model, against a fresh History's", fit(t, p), fit(t, problem(t, updates...)))
		rt.Equal(t, "whether it stood still", fit(t, p).Specific[4] == before.Specific[4], false)
	}
}

func TestAnAssetWithoutPastExposuresIsLeftToTheHost(t *testing.T) {
	u := dated(rt.Draw(4, periods, assets, 0, 2), periods-1)
	p := problem(t, u)
	p.History.PastExposures()[0].Values = kernel.FromGonum(rt.Normals(5, 2, assets-1))
	rt.Equal(t, "the assets", fit(t, p).Assets, risk.FullSet(assets-1).Candidates)

	u.Exposures = u.Exposures[1:]
	_, err := crosssection.New().Fit(t.Context(), problem(t, u))
	rt.Fails(t, err, "no period", "from the period before")
}
