package track_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/track"
	"hyfa.dev/hyfa/estimators/adaptive"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// split is a problem, and the periods after it.
type split struct {
	name    string
	problem track.Problem
	returns kernel.Matrix
	index   []float64
	peer    float64 // the annual error of R's sparseIndexTracking, with 40 names
}

// annualError returns the root mean square out of sample, with the weights held constant.
func (s split) annualError(weights []float64) float64 {
	squares := 0.0
	for t, index := range s.index {
		squares += math.Pow(floats.Dot(s.returns.Row(t), weights)-index, 2)
	}
	return math.Sqrt(252 * squares / float64(len(s.index)))
}

type market struct {
	*data.Panel
	name  string
	index []float64
}

func load(tb testing.TB, folder string) market {
	returns := data.Returns{Source: rt.MarketData(tb, folder, "prices.csv"), Kind: data.Prices}
	panel, err := data.Load(tb.Context(), data.Spec{Returns: returns})
	rt.Check(tb, err)
	series := data.Series{Source: rt.MarketData(tb, folder, "index.csv"), Kind: data.Prices}
	index, _, err := panel.ReadIndex(tb.Context(), series)
	rt.Check(tb, err)
	panel.MakeSimple(panel.Returns.Data)
	return market{panel, folder, index}
}

// row returns the first on or after a date.
func (m market) row(year int, month time.Month, day int) int {
	row, _ := slices.BinarySearchFunc(m.Dates, time.Date(year, month, day, 0, 0, 0, 0, time.UTC), time.Time.Compare)
	return row
}

// split cuts out the stocks that lack no return in the given rows.
func (m market) split(first, cut, end int) split {
	var complete []int
	for i := range m.Assets {
		total := 0.0
		for t := first; t < end; t++ {
			total += m.Returns.At(t, i)
		}
		if !math.IsNaN(total) {
			complete = append(complete, i)
		}
	}
	all := kernel.NewMatrix(end-first, len(complete))
	all.Gather(m.Returns.Slice(first, end), complete)
	return split{
		name:    m.name + " " + data.FormatDate(m.Dates[cut]),
		problem: track.Problem{Returns: all.Slice(0, cut-first), Index: m.index[first:cut], Names: 40},
		returns: all.Slice(cut-first, end-first), index: m.index[cut:end],
	}
}

// splits returns the eleven on which the peer was measured: three calendar years, of which the last fifth is held out.
// The others hold out the rest of those years, January to mid-May.
func splits(tb testing.TB) (eleven, others []split) {
	america, china := load(tb, "sp500"), load(tb, "csi300")
	for _, c := range []struct {
		market
		year, month, day int
		peer             float64
	}{
		{america, 2012, 5, 24, 1.74}, {america, 2013, 5, 29, 1.79}, {america, 2014, 5, 29, 1.59},
		{america, 2015, 5, 29, 2.35}, {america, 2016, 5, 27, 2.13}, {america, 2017, 5, 26, 2.21},
		{america, 2018, 5, 25, 2.37}, {america, 2019, 5, 29, 2.28},
		{china, 2022, 6, 1, 4.29}, {china, 2023, 5, 30, 2.66}, {china, 2024, 5, 31, 3.94},
	} {
		first := c.row(c.year-2, 1, 1)
		if first > 0 {
			first++ // the return that starts in the year before
		}
		s := c.split(first, c.row(c.year, time.Month(c.month), c.day), c.row(c.year+1, 1, 1))
		s.peer = c.peer / 100
		cut := c.row(c.year, 1, 1)
		eleven, others = append(eleven, s), append(others, c.split(max(0, cut-600), cut, c.row(c.year, 5, 23)))
	}
	return eleven, others
}

func TestRealTrackingBeatsThePeer(t *testing.T) {
	eleven, _ := splits(t)
	overPeer, overForecast := 0.0, 0.0
	for _, s := range eleven {
		start := time.Now()
		solution := solve(t, track.Model, s.problem)
		got, forecast := s.annualError(solution.Weights), solution.Forecast*math.Sqrt(252)
		t.Logf("%-17s %d×%d: error %.2f%%, forecast %.2f%%, peer %.2f%%, %.2f s", s.name, s.problem.Returns.Rows,
			s.problem.Returns.Cols, 100*got, 100*forecast, 100*s.peer, time.Since(start).Seconds())
		overPeer, overForecast = overPeer+math.Log(got/s.peer)/11, overForecast+math.Log(got/forecast)/11
	}
	t.Logf("error over the peer's: %.3f; over the forecast: %.3f", math.Exp(overPeer), math.Exp(overForecast))
	if !(math.Exp(overPeer) <= 0.95) {
		t.Error("that is not within 0.95 of the peer's")
	}
	rt.Near(t, "the error over the forecast", math.Exp(overForecast), 1, 0.15)
}

type variant struct {
	name  string
	solve func(context.Context, track.Problem) (*track.Solution, error)
}

func by(method track.Method) variant {
	return variant{string(method), func(ctx context.Context, p track.Problem) (*track.Solution, error) {
		return track.Solve(ctx, kernel.New(1), method, p)
	}}
}

func onSample(name string, today bool) variant {
	return variant{name, func(ctx context.Context, p track.Problem) (*track.Solution, error) {
		return track.OnSample(ctx, p, today)
	}}
}

func withAdaptive(tb testing.TB) variant {
	return variant{"model_and_adaptive", func(ctx context.Context, p track.Problem) (*track.Solution, error) {
		fit, err := adaptive.New().Fit(ctx, rt.Market{Returns: p.Returns.Dense()}.Problem(tb))
		rt.Check(tb, err)
		p.Risk = fit.Model
		return by(track.Model).solve(ctx, p)
	}}
}

// BenchmarkSplits gives geometric means of the error out of sample. An operation is eleven splits.
func BenchmarkSplits(b *testing.B) {
	eleven, others := splits(b)
	variants := []variant{
		by(track.Lasso), by(track.Cluster), onSample("sample", false), onSample("sample_of_today", true),
		by(track.Model), withAdaptive(b),
	}
	for i, set := range [][]split{eleven, others} {
		for _, v := range variants {
			b.Run([]string{"eleven/", "others/"}[i]+v.name, func(b *testing.B) {
				var errors, peers float64
				for b.Loop() {
					errors, peers = 0, 0
					for _, s := range set {
						solution, err := v.solve(b.Context(), s.problem)
						rt.Check(b, err)
						errors, peers = errors+math.Log(s.annualError(solution.Weights))/11, peers+math.Log(s.peer)/11
					}
				}
				if b.ReportMetric(100*math.Exp(errors), "%error"); i == 0 {
					b.ReportMetric(math.Exp(errors-peers), "/peer")
				}
			})
		}
	}
}

// BenchmarkSizes times one thread on simulated markets of 750 periods.
func BenchmarkSizes(b *testing.B) {
	for _, size := range []struct{ assets, names int }{{30, 10}, {500, 40}, {5000, 40}, {5000, 200}} {
		p, _ := capitalised(1, 750, size.assets, size.names)
		for _, method := range methods {
			b.Run(fmt.Sprintf("%d_of_%d/%s", size.names, size.assets, method), func(b *testing.B) {
				for b.Loop() {
					solve(b, method, p)
				}
			})
		}
	}
}
