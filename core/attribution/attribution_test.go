package attribution_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var dates = rt.Dates(100)

// on returns the weights of the first assets, dated by a row.
func on(row int, weights ...float64) data.Snapshot {
	return data.Snapshot{Date: dates[row], Assets: rt.Names("a", len(weights)), Values: weights}
}

func record(dating attribution.Dating, snapshots ...data.Snapshot) attribution.Record {
	return attribution.Record{PositionFile: &data.PositionFile{Snapshots: snapshots}, Dating: dating}
}

// attribute splits the rows after a first, of four assets, by a model of three.
func attribute(t *testing.T, r attribution.Request, returns ...float64) *attribution.Result {
	t.Helper()
	rows := 1 + len(returns)/4
	panel, err := data.NewPanel(dates[:rows], rt.Names("a", 4),
		mat.NewDense(rows, 4, append([]float64{0.01, -0.01, 0.02, -0.02}, returns...)))
	rt.Check(t, err)
	panel.Kind, panel.Unscreened = data.Simple, true
	tape := screen.Run(panel, rows)
	a, err := attribution.New(attribution.Past{Panel: panel, Tape: tape, Market: portfolio.NewMarket(panel, tape)}, r)
	rt.Check(t, err)
	rt.Check(t, a.Add(attribution.Stretch{
		First: 1, End: rows, Assets: []int{0, 1, 2}, Factors: []attribution.Factor{{Name: "market"}, {Name: "size"}},
		Model: &risk.Model{
			Factors: []string{"market", "size"}, Exposures: mat.NewDense(3, 2, []float64{1, 0.5, 1, -1, 1, 1.5}),
			FactorCovariance: mat.NewSymDense(2, []float64{1e-4, 2e-5, 2e-5, 4e-5}), Specific: []float64{1e-4, 2e-4, 3e-4},
		},
	}))
	return a.Result()
}

func flat(p attribution.Parts) []float64 {
	return slices.Concat(p.Factors, []float64{p.Specific, p.Uncovered, p.Return})
}

// The figures are NumPy's, by the dense covariance and the closed form of the linking.
func TestPartsWithAGapAndAnUncoveredAsset(t *testing.T) {
	for dating, shift := range map[attribution.Dating]int{attribution.AtClose: 0, attribution.FirstHeld: 1} {
		result := attribute(t, attribution.Request{
			Holdings:  record(dating, on(shift, 0.5, -0.2, 0.6, 0.1), on(3+shift, 0.3, 0.3, 0, 0.2)),
			Benchmark: new(record(attribution.AtClose, on(0, 0.25, 0.25, 0.25, 0.25))),
		}, 0.02, -0.01, 0.03, 0.01, -0.03, 0.02, math.NaN(), -0.01, 0.01, 0.04, -0.06, 0.02, 0.05, -0.02, 0.01, 0.03)
		for book, want := range map[*attribution.Book][]float64{
			result.Portfolio: {0.0176079762902, -0.0070927479045, -0.0312339627857, 0.0078249104, -0.012893824},
			result.Active:    {-0.0006525934025, -0.0080898275566, -0.0263243093724, -0.0045330436685, -0.039599774},
		} {
			if got := flat(book.Last()); !floats.EqualApprox(got, want, 1e-12) {
				t.Errorf("dated by %s: got %v, want %v", dating, got, want)
			}
			rt.Near(t, "the assets' returns", floats.Sum(book.ByAsset), want[4], 1e-12)
			rt.Near(t, "the assets' specific returns", floats.Sum(book.Picks), want[2], 1e-12)
		}
	}
}

func TestWeightsDrift(t *testing.T) {
	half := record(attribution.AtClose, on(0, 0.5, 0.5))
	result := attribute(t, attribution.Request{Holdings: half, Benchmark: &half}, 1, 0, 0, 0, -0.5, 0, 0, 0)
	rt.Near(t, "the return", result.Portfolio.Last().Return, 0, 1e-15)
	rt.Equal(t, "the active parts", flat(result.Active.Last()), make([]float64, 5))
}

func TestRuinEndsTheAttribution(t *testing.T) {
	r := attribution.Request{Holdings: record(attribution.AtClose, on(0, 4), on(1, 1))}
	result := attribute(t, r, -0.25, 0, 0, 0, 0.1, 0, 0, 0)
	rt.Equal(t, "the return", result.Portfolio.Last().Return, -1)
	rt.Equal(t, "the warning", strings.Contains(result.Warnings[0], "lost all its value"), true)
}

func walk(t *testing.T, market rt.Market, model core.Model, r attribution.Request) (*attribution.Result, error) {
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	study := core.Study{Panel: market.Panel(t), Models: []core.Model{model}}
	return core.Orchestrator{Provider: library}.Attribute(t.Context(), study, "", r)
}

func TestNoPartDependsOnLaterReturns(t *testing.T) {
	const kept = 25 // periods of the attribution, which end between two refits
	r := attribution.Request{Holdings: record(attribution.AtClose, on(49, 0.6, 0.4), on(60, 0, 0.5, 0.5)), To: dates[99]}
	for _, model := range []core.Model{
		{Estimator: session.Choice{Name: "adaptive"}},
		{Estimator: session.Choice{Name: "ledoit_wolf"}},
		{
			Estimator: session.Choice{Name: "hfa", Options: risk.Options{"factors": 3}},
			Selector:  &session.Choice{Name: "greedy"},
		},
	} {
		market := rt.Draw(1, 100, 20, 2, 1)
		first, err := walk(t, market, model, r)
		rt.Check(t, err)
		market.Returns.Slice(50+kept, 100, 0, 20).(*mat.Dense).Copy(rt.Draw(2, 100, 20, 2, 1).Returns)
		second, err := walk(t, market, model, r)
		rt.Check(t, err)
		rt.Equal(t, "the earlier parts", second.Portfolio.Path[:kept], first.Portfolio.Path[:kept])
		rt.Equal(t, "a later part changes", second.Portfolio.Path[kept].Specific != first.Portfolio.Path[kept].Specific, true)
		parts := flat(first.Portfolio.Last())
		rt.Near(t, "the sum of the parts", floats.Sum(parts[:len(parts)-1]), parts[len(parts)-1], 1e-14)
	}
}

func TestAPlantedFactorReturnAndAPlantedPickAreToldApart(t *testing.T) {
	market, model := rt.Draw(3, 100, 200, 2, 0), core.Model{Estimator: session.Choice{Name: "ols"}}
	r := attribution.Request{Holdings: record(attribution.FirstHeld, on(99, 1)), To: dates[99]}
	for i := range 200 {
		market.Returns.Set(99, i, 0.002*market.Exposures.At(i, 1))
	}
	market.Returns.Set(99, 0, market.Returns.At(99, 0)+0.01)
	result, err := walk(t, market, model, r)
	rt.Check(t, err)
	rt.Equal(t, "the second factor", result.Factors[1].Group, "given")
	rt.Near(t, "its part", result.Portfolio.Last().Factors[1], 0.002*market.Exposures.At(0, 1), 2e-4)
	rt.Near(t, "the pick", result.Portfolio.Last().Specific, 0.01, 5e-4)
}

func TestAFullCovarianceHasTheMarketAsItsFactor(t *testing.T) {
	// Equal weights have the variance (4 + 2·1 + 9) / 4, and the covariances (4 + 1) / 2 and (1 + 9) / 2.
	m := attribution.OneFactor(mat.NewSymDense(2, []float64{4, 1, 1, 9}), "market")
	got := slices.Concat(m.Exposures.RawMatrix().Data, m.FactorCovariance.RawSymmetric().Data, m.Specific)
	if want := []float64{2. / 3, 4. / 3, 3.75, 7. / 3, 7. / 3}; !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSpanWaitsForAModelAndForTheBenchmark(t *testing.T) {
	r := attribution.Request{Holdings: record(attribution.AtClose, on(5, 1)), To: dates[89]}
	want := func(first int, warning string) {
		t.Helper()
		gotFirst, end, got, err := r.Span(dates)
		rt.Check(t, err)
		rt.Equal(t, "the rows", []int{gotFirst, end}, []int{first, 90})
		rt.Equal(t, got, strings.Contains(got, warning) && (got == "") == (warning == ""), true)
	}
	want(40, "at least 40 earlier periods")
	r.From = dates[20]
	want(20, "")
	r.Benchmark = new(record(attribution.AtClose, on(60, 1)))
	want(61, "starts on "+data.FormatDate(dates[60]))
	r.To = dates[60]
	_, _, _, err := r.Span(dates)
	rt.Equal(t, "nothing is left", errors.Is(err, attribution.ErrNoPeriods), true)
}
