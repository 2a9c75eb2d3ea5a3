package core_test

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// ahead returns the log return over some periods, from one that lies skip beyond the next.
func ahead(returns *mat.Dense, skip, periods int) signal {
	return func(row, asset int) (sum float64) {
		if row+skip+periods >= returns.RawMatrix().Rows {
			return math.NaN()
		}
		for t := range periods {
			sum += returns.At(row+1+skip+t, asset)
		}
		return sum
	}
}

func validateFactorTest(t *testing.T, panel *data.Panel) error {
	study := core.Study{Panel: panel, Jobs: []core.Job{core.FactorTest{Name: "a"}}}
	_, err := orchestrator(t, 1).Validate(t.Context(), study)
	return err
}

func TestEveryCommandRefusesTheNextReturn(t *testing.T) {
	returns, o := noise(1, periods, assets), orchestrator(t, 1)
	study := rt.Study(panelWith(t, returns, 1, returns.At, ahead(returns, 0, 1)), scored)
	const refusal = `the exposure "x1" is really the return of the next period`
	_, err := o.Run(t.Context(), study)
	rt.Fails(t, err, "model.hfa.exposures: "+refusal)
	_, err = o.Fit(t.Context(), study, "hfa", time.Time{})
	rt.Fails(t, err, refusal)
	_, err = o.Update(t.Context(), study, core.Update{Model: "greedy"})
	rt.Fails(t, err, refusal)
	rt.Fails(t, validateFactorTest(t, study.Panel), refusal, "except")

	jobs := []core.Job{core.FactorTest{Name: "a", Except: []string{"x1"}, DoubleSort: []string{"x1"}}}
	_, err = o.Validate(t.Context(), core.Study{Panel: study.Panel, Jobs: jobs})
	rt.Fails(t, err, "double_sort: "+refusal)

	for i := range study.Models {
		study.Models[i].Exposures = nil
		if name := study.Models[i].Estimator.Name; name != "fa" && name != "ffa" {
			study.Models[i].Exposures = []string{"x0"}
		}
	}
	_, err = o.Validate(t.Context(), study)
	rt.Check(t, err) // a column that nothing uses does no harm
}

func TestLaterReturnsAreRefusedInDisguise(t *testing.T) {
	returns, blur := noise(2, 300, 40), noise(3, 300, 40)
	next := ahead(returns, 0, 1)
	for _, test := range []struct {
		name  string
		every int
		x     signal
		span  string
	}{
		{"in percent", 1, func(t, i int) float64 { return math.Round(100 * math.Expm1(next(t, i))) }, "the next period"},
		{"negated and moved", 1, func(t, i int) float64 { return float64(t) - next(t, i) }, "correlation -1.00"},
		{"blurred", 1, func(t, i int) float64 { return next(t, i) + 0.4*blur.At(t, i) }, "the next period"},
		{"a flag", 1, func(t, i int) float64 { return math.Copysign(1, next(t, i)) }, "the next period"},
		{"a day later", 1, ahead(returns, 1, 1), "the period after next"},
		{"monthly rows", 23, ahead(returns, 0, 23), "up to its next rows"},
		{"daily rows of a month", 1, ahead(returns, 0, 20), "about the next 21 periods"},
		{"one date", 1000, next, "the next period"},
	} {
		t.Run(test.name, func(t *testing.T) {
			rt.Fails(t, validateFactorTest(t, panelWith(t, returns, test.every, test.x)), `"x0"`, test.span)
		})
	}
	few := noise(4, 30, 4)
	rt.Fails(t, validateFactorTest(t, panelWith(t, few, 1, ahead(few, 0, 1))), `"x0"`)
}

func TestHonestExposuresAreNotRefused(t *testing.T) {
	for seed := range uint64(60) {
		periods, assets, every := []int{6, 40, 150}[seed%3], []int{2, 3, 4, 6, 30}[seed%5], []int{1, 5, 21, 1000}[seed%4]
		beta, factor, luck := rt.Normals(seed+100, 1, assets), noise(seed+200, periods, 1), noise(seed+300, periods, assets)
		// Returns are independent, or nearly all one factor, or drift with the exposure.
		for _, mean := range []signal{
			func(int, int) float64 { return 0 },
			func(t, i int) float64 { return 2 * factor.At(t, 0) * beta.At(0, i) },
			func(_, i int) float64 { return 0.002 * beta.At(0, i) },
		} {
			returns := noise(seed, periods, assets)
			returns.Apply(func(t, i int, r float64) float64 { return r/4 + mean(t, i) }, returns)
			view, err := panelWith(t, returns, every, returns.At, luck.At,
				func(_, i int) float64 { return beta.At(0, i) }).Columns(nil)
			rt.Check(t, err)
			rt.Equal(t, "the refused", view.Foresight(0.8), nil)
		}
	}
}

func TestTheRealForwardReturnIsRefused(t *testing.T) {
	monthly := rt.MarketData(t, "a_shares", "monthly.csv.gz")
	for span, returns := range map[string]data.Returns{
		"of the next period":  {Source: monthly, Column: "ret_1m", Kind: data.Simple},
		"up to its next rows": {Source: rt.MarketData(t, "a_shares", "returns.csv.gz"), Kind: data.Simple},
	} {
		panel, err := data.Load(t.Context(), data.Spec{Returns: returns, Blocks: []data.Block{{Name: "m", Source: monthly}}})
		rt.Check(t, err)
		rt.Fails(t, validateFactorTest(t, panel), `"fwd_ret_1m" is really the return `+span)
		view, err := panel.Columns(nil)
		rt.Check(t, err)
		rt.Equal(t, "the columns found even at the bar of hyfa init", len(view.Foresight(0.3)), 1)
	}
}
