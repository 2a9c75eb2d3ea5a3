package backtest_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/score"
	"hyfa.dev/hyfa/core/screen"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestHorizonsSuitTheFrequency(t *testing.T) {
	for periodsPerYear, want := range map[float64]string{
		252:      "[{day 1} {week 5} {month 21}]",
		365:      "[{day 1} {week 7} {month 30}]",
		24 * 365: "[{period 1} {day 24} {week 168} {month 730}]",
		52:       "[{week 1} {month 4} {quarter 13}]",
		26:       "[{period 1} {month 2} {quarter 7}]",
		12:       "[{month 1} {quarter 3} {year 12}]",
		1:        "[{year 1}]",
	} {
		rt.Equal(t, "the horizons", fmt.Sprint(backtest.Horizons(periodsPerYear)), want)
	}
}

// walkWithGap walks the rows from 28 on, of a market whose asset 2 has no return in the last.
func walkWithGap(t *testing.T, industries ...string) (backtest.Record, backtest.Setup) {
	s, _ := setUp(t, backtest.Calendar{First: 28, End: 40, RefitEvery: 1})
	s.Panel.PeriodsPerYear = 3 * 52 // a week is three periods
	s.Panel.Returns.Set(39, 2, math.NaN())
	s.Tape, s.Capabilities.Gaps = screen.Run(s.Panel, 40), true
	if industries != nil {
		rt.Check(t, s.Panel.AddIndustries(data.Industries{Name: "sector", Assets: s.Panel.Assets, Labels: industries}))
	}
	record := backtest.Walk(t.Context(), s)
	rt.Check(t, record.Err)
	return record, s
}

// scoredCovariance is the forecast from some rows, on the assets that have a return in the row last.
func scoredCovariance(t *testing.T, rows, last int) (*mat.SymDense, []int) {
	columns, omega := []int{0, 1, 2, 3, 4, 5, 6, 7}, &mat.SymDense{}
	if last == 39 {
		columns = slices.Delete(columns, 2, 3)
	}
	omega.SubsetSym(covarianceAfter(t, rows, 0, 1), columns)
	return omega, columns
}

func TestAWindowHoldsItsFirstForecastAgainstSummedReturns(t *testing.T) {
	record, s := walkWithGap(t)
	week, month := record.Longer[0], record.Longer[1]
	rt.Equal(t, "the windows", []int{week.Periods, len(week.Scores), month.Periods, len(month.Scores)}, []int{3, 4, 13, 0})
	for i, got := range week.Scores {
		first := 28 + 3*i
		omega, columns := scoredCovariance(t, first, first+2)
		sums := mat.NewVecDense(len(columns), nil)
		for place, column := range columns {
			sums.SetVec(place, mat.Sum(market.Returns.Slice(first, first+3, column, column+1)))
		}
		rt.Equal(t, "the date", got.Date, s.Panel.Dates[first+2])
		rt.Near(t, "z of equal weights", got.Tallies[score.Equal].Z, mat.Sum(sums)/math.Sqrt(3*mat.Sum(omega)), 1e-9)
		sums.ScaleVec(1/math.Sqrt(3), sums)
		rt.Near(t, "ℓ", got.Loglik, rt.Score(omega, sums), 1e-9)
	}
	summary := backtest.Compare([]backtest.Record{record}, s.Panel.PeriodsPerYear)[0]
	rt.Equal(t, "a month has no bias", math.IsNaN(summary.Horizons[2].Families[score.Equal].Bias), true)
	rt.Near(t, "the pooled bias", summary.Horizons[0].Families[score.MinVar].Bias, summary.MinVarBias, 1e-12)
}

func TestTurnoverIsHalfTheChangeInWeights(t *testing.T) {
	record, _ := walkWithGap(t)
	var held []float64
	for i, got := range record.Periods {
		omega, columns := scoredCovariance(t, 28+i, 28+i)
		inverse, weights := rt.Inverse(omega), make([]float64, assets)
		for place, column := range columns {
			weights[column] = mat.Sum(inverse.RowView(place)) / mat.Sum(inverse)
		}
		if held == nil {
			held = weights
		}
		rt.Near(t, "the turnover", got.Turnover, floats.Distance(weights, held, 1)/2, 1e-9)
		held = weights
	}
}

func TestIndustriesAreTestedEvenIfTheModelIgnoresThem(t *testing.T) {
	record, _ := walkWithGap(t, "x", "x", "y", "", "", "", "", "")
	first, last := record.Periods[0].Tallies[score.Industry], record.Periods[11].Tallies[score.Industry]
	rt.Equal(t, "the industries with returns", []int{first.Count, last.Count}, []int{2, 1})
	omega, y := covarianceAfter(t, 39, 0, 1), market.Returns.RawRowView(39)
	rt.Near(t, "z", last.Z, (y[0]+y[1])/math.Sqrt(mat.Sum(omega.SliceSym(0, 2))), 1e-9)
}

func TestScoresDoNotDependOnTheOrderOfAssets(t *testing.T) {
	late := rt.Draw(2, 60, assets, 0, 2)
	late.Fill(1, 0, 45, math.NaN()) // joins the universe during the walk
	walk := func(order ...int) []backtest.Period {
		returns, names := mat.DenseCopyOf(late.Returns), make([]string, assets)
		for column, asset := range order {
			returns.SetCol(column, mat.Col(nil, asset, late.Returns))
			names[column] = fmt.Sprint("asset ", asset)
		}
		s, _ := setUp(t, backtest.Calendar{First: 40, End: 60, RefitEvery: 1})
		var err error
		s.Panel, err = data.NewPanel(rt.Dates(60), names, returns)
		rt.Check(t, err)
		s.View, err = s.Panel.Columns(nil)
		rt.Check(t, err)
		s.Tape, s.Capabilities.Gaps = screen.Run(s.Panel, 60), true
		record := backtest.Walk(t.Context(), s)
		rt.Check(t, record.Err)
		return record.Periods
	}
	want := walk(0, 1, 2, 3, 4, 5, 6, 7)
	rt.Equal(t, "the assets, first and last", []int{want[0].Assets, want[19].Assets}, []int{assets - 1, assets})
	for i, got := range walk(5, 7, 0, 3, 6, 2, 1, 4) {
		for family := range score.Families {
			rt.Near(t, family.String(), got.Tallies[family].Z, want[i].Tallies[family].Z, 1e-8)
		}
	}
}
