package core_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// sparse returns a study whose one feature has a row wherever has says so. It is blank before the row from.
func sparse(t *testing.T, returns *mat.Dense, from int, has func(row, asset int) bool) core.Study {
	panel := rt.Market{Returns: returns}.Panel(t)
	panel.Kind = data.Simple
	x := rt.Normals(7, len(panel.Dates), len(panel.Assets))
	e, values := data.Exposures{Name: "signals", Columns: []string{"x"}}, []float64{}
	for row, date := range panel.Dates {
		for asset, name := range panel.Assets {
			if row < from {
				x.Set(row, asset, math.NaN())
			}
			if has(row, asset) {
				e.Dates, e.Assets, values = append(e.Dates, date), append(e.Assets, name), append(values, x.At(row, asset))
			}
		}
	}
	e.Values = mat.NewDense(len(values), 1, values)
	rt.Check(t, panel.AddExposures(e))
	return core.Study{Panel: panel}
}

func TestCrossSectionsFollowTheFeatures(t *testing.T) {
	tens := func(row, _ int) bool { return row%10 == 0 }
	for name, c := range map[string]struct {
		periods, from int
		has           func(row, asset int) bool
		rows          []int // of the forecasts
		scored        int
		warning       string
	}{
		"stray rows": {41, 0, func(row, asset int) bool { return row%10 == 0 || row == asset }, []int{21, 31, 41}, 2, ""},
		// Days 31, 60, 91 and 121 open February to May.
		"filings":          {130, 0, func(row, asset int) bool { return row%40 == 2*asset }, []int{60, 91, 121}, 2, ""},
		"blank at first":   {61, 20, tens, []int{41, 51, 61}, 2, ""},
		"a span cut short": {45, 0, tens, []int{21, 31, 41}, 2, ""},
		"half a span":      {46, 0, tens, []int{21, 31, 41}, 3, ""},
		"stale": {
			60, 0, func(row, _ int) bool { return row%10 == 0 && row <= 30 }, []int{21, 31}, 2,
			"no new rows after 2020-01-31, so nothing is scored after 2020-02-10",
		},
		"uneven": {
			32, 0, func(row, _ int) bool { return row%10 < 2 && row < 30 }, []int{11, 12, 21, 22}, 4, "from 1 to 9 periods",
		},
	} {
		job := predictionBy("ols")
		job.Window = 2
		p, warnings := runJob[core.Predicted](t, sparse(t, noise(3, c.periods, 20), c.from, c.has), job)
		var rows []int
		for _, f := range p.All.Forecasts {
			rows = append(rows, f.Row)
		}
		rt.Equal(t, name+": the forecasts' rows", rows, c.rows)
		rt.Equal(t, name+": those scored", p.All.RankIC.Periods, c.scored)
		warnings = slices.DeleteFunc(warnings, func(w string) bool { return !strings.Contains(w, "the features") })
		if all := strings.Join(warnings, "\n"); !strings.Contains(all, c.warning) || c.warning == "" && all != "" {
			t.Errorf("%s: the warnings are %q, want %q", name, all, c.warning)
		}
	}
}

// The intercept is the mean label, as the feature has mean 0, and so is the mean forecast.
func TestLabelsKeepWhatAHolderEarnsButNoBadPrint(t *testing.T) {
	const assets = 20
	returns := noise(5, 32, assets)
	for row := range 10 {
		returns.Set(row, 0, math.NaN()) // a listing
	}
	for row := 12; row < 18; row++ {
		returns.Set(row, 1, 0) // a halt, and so a move across it
	}
	returns.Set(15, 2, 9)
	want := 0.0
	for asset := range assets {
		growth := 1.0
		for row := 11; row < 21; row++ {
			if r := returns.At(row, asset); r != 9 {
				growth *= 1 + r
			}
		}
		want += (growth - 1) / assets
	}
	job := predictionBy("ols")
	job.Window = 1
	f := predicted(t, sparse(t, returns, 0, func(row, _ int) bool { return row%10 == 0 }), job).All.Forecasts[1]
	got := 0.0
	for _, r := range f.Returns {
		got += r / float64(len(f.Returns))
	}
	rt.Near(t, "the mean forecast", got, want, 1e-12)
}
