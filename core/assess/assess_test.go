package assess_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// The figures of this model come from NumPy and SciPy, by the dense covariance.
func model() *saved.Model {
	return &saved.Model{
		Names: []string{"A", "B", "C", "000004"}, PeriodsPerYear: 252, Date: rt.Dates(1)[0],
		Model: &risk.Model{
			Factors: []string{"market", "size"}, Exposures: mat.NewDense(4, 2, []float64{1, 0.5, 1, -1, 1, 1.5, 1, 0}),
			FactorCovariance: mat.NewSymDense(2, []float64{1e-4, 2e-5, 2e-5, 4e-5}), Specific: []float64{1e-4, 2e-4, 3e-4, 4e-4},
		},
	}
}

const (
	portfolio = "asset,weight A,0.5 B,-0.2 C,0.6"
	benchmark = "asset,weight A,0.25 B,0.25 C,0.25 000004,0.25"
)

// file reads lines that spaces separate.
func file(t *testing.T, lines string) *data.PositionFile {
	t.Helper()
	spec := data.Weights{Among: model().Names}
	spec.Path = filepath.Join(t.TempDir(), "holdings.csv")
	rt.Check(t, os.WriteFile(spec.Path, []byte(strings.ReplaceAll(lines, " ", "\n")+"\n"), 0o666))
	f, err := data.ReadWeights(t.Context(), spec)
	rt.Check(t, err)
	return f
}

func assessed(t *testing.T, m *saved.Model, r assess.Request) *assess.Assessment {
	t.Helper()
	a, err := assess.Assess(m, r)
	rt.Check(t, err)
	return a
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-11) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestRiskAndItsPartsInBothForms(t *testing.T) {
	full := model()
	full.Model = &risk.Model{Covariance: full.Dense()}
	for _, m := range []*saved.Model{model(), full} {
		a := assessed(t, m, assess.Request{Holdings: file(t, portfolio), Benchmark: file(t, benchmark)})
		p, active := a.Portfolio, a.Active
		near(t, "the volatilities", []float64{p.Volatility, active.Volatility}, 0.29421420767869116, 0.19667740083700516)
		near(t, "the betas", []float64{p.Beta, a.Benchmark.Beta, active.Beta}, 1.042857142857143, 1, 0.042857142857143)
		near(t, "by asset", p.ByAsset, 0.0869366581642, -0.0008565187996, 0.2081340683142, 0)
		near(t, "active by asset", active.ByAsset, 0.0185786469846, 0.0691894439427, 0.0807210179331, 0.0281882919766)
		if m != full {
			near(t, "by factor", append(p.ByFactor, p.Specific), 0.0901914296028, 0.0832536273257, 0.1207691507502)
			near(t, "active by factor", append(active.ByFactor, active.Specific),
				-0.0015375431987, 0.0591954131509, 0.1390195308848)
		}
	}
}

func TestTheSameHoldingsInAnyUnit(t *testing.T) {
	for _, lines := range []string{
		"asset,weight% C,60 B,-20 A,50 Cash,10", "asset,weight A,50% B,-20% C,60%",
		"ticker,market_value A,2000 B,-2000 C,6000 A,3000 Cash,1000 Total,10000",
		"date,A,B,C 2020-01-02,1,0,0 2020-01-03,0.5,-0.2,0.6",
	} {
		a := assessed(t, model(), assess.Request{Holdings: file(t, lines)})
		near(t, lines, []float64{a.Portfolio.Volatility, a.Portfolio.Beta}, 0.29421420767869116, 1.042857142857143)
	}
}

func TestTheBenchmarkInReverseHasNoTrackingError(t *testing.T) {
	a := assessed(t, model(), assess.Request{
		Holdings:  file(t, "asset,market_value A,100.1 B,200.2 C,300.3 X,0.7 000004,1e-3"),
		Benchmark: file(t, "asset,market_value 000004,1e-3 X,0.7 C,300.3 B,200.2 A,100.1"),
	})
	rt.Equal(t, "the tracking error", a.Active.Volatility, 0)
	rt.Equal(t, "its parts", a.Active.ByAsset, make([]float64, 4))
	rt.Equal(t, "what is uncovered", len(a.Active.Uncovered.Assets), 0)
	rt.Near(t, "the beta", a.Portfolio.Beta, 1, 1e-14)
}

func TestAnUncoveredHoldingIsShownAndNothingIsRescaled(t *testing.T) {
	a := assessed(t, model(), assess.Request{Holdings: file(t, portfolio+" X,0.3 Y,-0.2")})
	rt.Equal(t, "the uncovered", a.Portfolio.Uncovered,
		data.Snapshot{Assets: []string{"X", "Y"}, Values: []float64{0.3, -0.2}})
	rt.Near(t, "the volatility", a.Portfolio.Volatility, 0.29421420767869116, 1e-15)
	if len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "does not cover 50% of") {
		t.Errorf("the warnings are %q", a.Warnings)
	}
	_, err := assess.Assess(model(), assess.Request{Holdings: file(t, "asset,weight A,0.5 4,0.5")})
	rt.Fails(t, err, `"4"`, `"000004"`)
}

func TestADateChoosesTheSnapshotsInForce(t *testing.T) {
	r := assess.Request{
		Holdings:  file(t, "date,A,B 2020-01-02,1,0 2020-02-03,0,1"),
		Benchmark: file(t, "date,A,B 2020-01-01,1,0 2020-01-31,0,1 2020-03-02,1,0"),
	}
	rt.Equal(t, "the last active risk", assessed(t, model(), r).Active.Volatility, 0)
	r.Date, _ = data.ParseDate("2020-01-31")
	rt.Equal(t, "the active weights", assessed(t, model(), r).Active.Weights, []float64{1, -1, 0, 0})
	r.Date, _ = data.ParseDate("2020-01-01")
	_, err := assess.Assess(model(), r)
	rt.Fails(t, err, "starts on 2020-01-02")
}

func TestTailLosses(t *testing.T) {
	for distribution, want := range map[assess.Distribution][]float64{
		0:                                {0.15276189244324562, 0.20213243583420726},
		assess.Distribution(math.Inf(1)): {0.13634462721600604, 0.15620520188695877},
	} {
		tails := assess.Tails{Distribution: distribution, Horizon: 10}
		loss := assessed(t, model(), assess.Request{Holdings: file(t, portfolio), Tails: tails}).Portfolio.Losses[1]
		rt.Near(t, "the value at risk", loss.ValueAtRisk, want[0], 1e-9)
		rt.Near(t, "the expected shortfall", loss.ExpectedShortfall, want[1], 1e-9)
	}
}

func shock(t *testing.T, texts ...string) (*assess.Assessment, error) {
	r := assess.Request{Holdings: file(t, portfolio), Benchmark: file(t, benchmark), Tails: assess.Tails{Horizon: 4}}
	for _, text := range texts {
		s, err := assess.ParseShock(text)
		if err != nil {
			return nil, err
		}
		r.Shocks = append(r.Shocks, s)
	}
	return assess.Assess(model(), r)
}

func TestShocks(t *testing.T) {
	for text, want := range map[string][]float64{
		"size=-2%": {0.036, 0.027}, "size = -0.02": {0.036, 0.027}, "market=-3sd": {0.0702, 0.054},
	} {
		a, err := shock(t, text)
		rt.Check(t, err)
		near(t, text, []float64{a.Portfolio.Shocked.Together, a.Portfolio.Shocked.Alone}, want...)
	}
	a, err := shock(t, "size=1%", "benchmark=-10%")
	rt.Check(t, err)
	near(t, "the losses", []float64{a.Portfolio.Shocked.Together, a.Benchmark.Shocked.Together}, 0.07258196721311476, 0.1)
	near(t, "the factors' moves", a.Scenario.Moves, -0.0584426229508, 0.01)
	rt.Equal(t, "no loss alone", math.IsNaN(a.Portfolio.Shocked.Alone), true)

	for text, want := range map[string]string{
		"size=-2": "needs a unit", "size": "not a name and a size", "size=nan": "not a name", "size=1%%": "not a name",
		"sise=1%": `did you mean "size"`, "size=1% size=2%": "is repeated",
	} {
		_, err := shock(t, strings.Fields(text)...)
		rt.Fails(t, err, want)
	}
}
