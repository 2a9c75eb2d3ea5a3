package signals_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// Running sums would lose these noises to a level of 10⁹, and never recover from a spike of 10¹⁵.
func TestRollingMomentsNeitherDriftNorCancel(t *testing.T) {
	const periods, window, level, spike, flatFrom = 4000, 50, 1 << 30, 1000, 3000
	random, dates := rand.New(rand.NewPCG(1, 1)), rt.Dates(periods)
	x, y := make([]float64, periods), make([]float64, periods) // without the level, which adds to them exactly
	var rows strings.Builder
	rows.WriteString("date,asset,close,x,y")
	for i, date := range dates {
		if x[i] = math.Round(1024*random.NormFloat64()) / 1024; i == spike {
			x[i] = 1e15
		} else if i >= flatFrom {
			x[i] = 0.25
		}
		y[i] = x[i]/2 + math.Round(1024*random.NormFloat64())/1024
		fmt.Fprintf(&rows, "\n%s,A,%d,%v,%v", date.Format(time.DateOnly), 100+i%2, level+x[i], level+y[i])
	}
	field := func(name string) string {
		return fmt.Sprintf("field %q {\npath = \"prices.csv\"\ncolumn = %[1]q\n}", name)
	}
	values := compute(t, files{"prices.csv": rows.String(), "study.hcl": daily(
		"std = std(x, 50)\nskew = skew(x, 50)\nkurt = kurt(x, 50)\nslope = slope(y, x, 50)", field("x"), field("y"),
	)}.write(t), 1)

	for end := window + 1; end <= periods; end++ {
		date, from := dates[end-1].Format(time.DateOnly), end-window
		if from >= flatFrom {
			rt.Equal(t, "the deviation of a constant", values.at("std", date, "A"), 0)
			rt.Equal(t, "a slope on a constant is missing", math.IsNaN(values.at("slope", date, "A")), true)
			continue
		}
		_, slope := stat.LinearRegression(x[from:end], y[from:end], nil, false)
		for name, want := range map[string]float64{
			"std": stat.StdDev(x[from:end], nil), "skew": stat.Skew(x[from:end], nil),
			"kurt": stat.ExKurtosis(x[from:end], nil), "slope": slope,
		} {
			if got := values.at(name, date, "A"); !(math.Abs(got-want) <= 1e-11*max(1, math.Abs(want))) {
				t.Fatalf("%s on %s is %v, want %v", name, date, got, want)
			}
		}
	}
}

// A kurtosis takes the same sums through the general kernel.
func TestAskingForAHigherMomentChangesNoBit(t *testing.T) {
	market := simulated(t, 24, 40, 1)
	for _, regressors := range []string{"prices", "[prices, log(prices)]", "[prices, log(prices), lag(returns, 1)]"} {
		arguments := "(returns, " + regressors + ", 20)\n"
		formulas := "a = r2" + arguments + "b = intercept" + arguments
		for _, more := range []string{"c = residual_skew", "d = residual_kurt"} {
			market["study.hcl"] = daily(formulas)
			fewer := compute(t, market.write(t), 1)
			formulas += more + arguments
			market["study.hcl"] = daily(formulas)
			wantSamePast(t, compute(t, market.write(t), 1), fewer, "9999")
		}
	}
}
