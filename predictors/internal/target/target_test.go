package target

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
)

var nan = math.NaN()

func windowOf(returns ...[]float64) (window []risk.CrossSection) {
	for _, r := range returns {
		window = append(window, risk.CrossSection{Returns: r})
	}
	return window
}

func TestRanksShareTiesAndSkipGaps(t *testing.T) {
	given := windowOf([]float64{0.3, nan, -0.1, 0, 0}, []float64{0.1, 0.1, 0.1}, []float64{nan}, nil)
	window, _ := Options{Target: Rank}.Apply(given)
	got := window[0].Returns
	want := []float64{math.Sqrt2, -math.Sqrt2, 0, 0}
	if !math.IsNaN(got[1]) || !floats.EqualApprox(slices.Delete(got, 1, 2), want, 1e-15) {
		t.Errorf("ranks %v", got)
	}
	if !slices.Equal(window[1].Returns, []float64{0, 0, 0}) || given[0].Returns[0] != 0.3 {
		t.Errorf("equal returns became %v, and the given ones %v", window[1].Returns, given[0].Returns)
	}
}

func TestASingleSeriesIsRankedOverTime(t *testing.T) {
	given := windowOf([]float64{0.3}, []float64{nan}, []float64{nan, -0.1}, []float64{0.1})
	window, units := Options{Target: Rank}.Apply(given)
	got, top := []float64{window[0].Returns[0], window[2].Returns[1], window[3].Returns[0]}, math.Sqrt(1.5)
	if !floats.EqualApprox(got, []float64{top, -top, 0}, 1e-15) || !math.IsNaN(window[1].Returns[0]) {
		t.Errorf("ranks %v", got)
	}
	if !floats.EqualApprox(units.Restore(got), []float64{0.3, -0.1, 0.1}, 1e-15) {
		t.Errorf("returns %v", got)
	}
}

func TestUnitsAreTheLineOfReturnsOnTheTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b := make([]float64, 200), make([]float64, 300)
	for _, returns := range [][]float64{a, b} {
		for i := range returns {
			returns[i] = random.NormFloat64()/10 + float64(len(returns))/1e4
		}
	}
	a[7] = 19
	for _, name := range []string{Raw, Trimmed, Rank} {
		window, units := Options{Target: name}.Apply(windowOf(a, b))
		learnt := slices.Concat(window[0].Returns, window[1].Returns)
		mean, scale := stat.LinearRegression(learnt, slices.Concat(a, b), nil, false)
		if got := units.Restore([]float64{0, 1}); !floats.EqualApprox(got, []float64{mean, mean + scale}, 1e-12) {
			t.Errorf("%s: %v, not %v + %v x", name, units, mean, scale)
		}
		if outlier := window[0].Returns[7]; name != Raw && outlier > 3 {
			t.Errorf("%s leaves an outlier at %v", name, outlier)
		}
	}
}

func TestSplitHoldsOutLaterDatesThatHaveReturns(t *testing.T) {
	some, none := []float64{nan, 1}, []float64{nan}
	for _, c := range []struct {
		window  []risk.CrossSection
		share   float64
		earlier int
	}{
		{windowOf(some, some, some, some), 0.5, 2},
		{windowOf(some, some, some, none), 0, 2},
		{windowOf(none, some, some), 1, 2},
		{windowOf(none, some), 0.5, 2},
		{nil, 0.5, 0},
	} {
		if earlier, later := Split(c.window, c.share); len(earlier) != c.earlier || len(earlier)+len(later) != len(c.window) {
			t.Errorf("%v: %d and %d dates", c, len(earlier), len(later))
		}
	}
}
