package network_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/predictors/ann"
	"hyfa.dev/hyfa/predictors/dfn"
	"hyfa.dev/hyfa/predictors/lstm"
	"hyfa.dev/hyfa/predictors/rnn"
)

func eachPredictor(t *testing.T, options risk.Options, test func(*testing.T, risk.Predictor)) {
	for _, p := range []risk.Predictor{ann.New(), dfn.New(), rnn.New(), lstm.New()} {
		p, err := risk.Configure(p, options)
		rt.Check(t, err)
		t.Run(p.Info().Name, func(t *testing.T) { test(t, p) })
	}
}

const (
	features = 3
	lags     = 3
)

// rule gives a return from an asset's features: x[0] is the present, and x[1] the date before.
type rule func(x [][]float64) float64

func linear(x [][]float64) float64 { return 0.01 + 0.05*x[0][0] }

// market draws normal features. An asset is absent from a share of the dates, when its features count as 0.
func market(dates, assets int, absent, noise float64, earns rule) []risk.CrossSection {
	rng := rand.New(rand.NewPCG(3, 4))
	pasts := make([][][]float64, assets)
	for asset := range pasts {
		pasts[asset] = slices.Repeat([][]float64{make([]float64, features)}, lags)
	}
	sections := make([]risk.CrossSection, dates)
	for k := range sections {
		s := risk.CrossSection{Values: kernel.NewMatrix(assets, features), Returns: []float64{}}
		for asset := range assets {
			x := make([]float64, features)
			pasts[asset] = slices.Insert(pasts[asset][:lags], 0, x)
			if rng.Float64() < absent {
				continue
			}
			for j := range x {
				x[j] = rng.NormFloat64()
			}
			copy(s.Values.Row(len(s.Assets)), x)
			s.Assets, s.Returns = append(s.Assets, asset), append(s.Returns, earns(pasts[asset])+noise*rng.NormFloat64())
		}
		s.Values = s.Values.Slice(0, len(s.Assets))
		sections[k] = s
	}
	return sections
}

// training has all the dates but the last, of which the first are lags.
func training(sections []risk.CrossSection) risk.Training {
	return risk.Training{
		Features: rt.Names("x", features), Earlier: sections[:lags], Window: sections[lags : len(sections)-1],
		Engine: kernel.New(1),
	}
}

func train(t *testing.T, p risk.Predictor, training risk.Training) risk.Trained {
	t.Helper()
	trained, err := p.Train(t.Context(), training)
	rt.Check(t, err)
	return trained
}

func query(sections []risk.CrossSection) risk.Query {
	last := len(sections) - 1
	q := risk.Query{Present: sections[last], Earlier: sections[max(0, last-lags):last], Engine: kernel.New(1)}
	q.Present.Returns = nil
	return q
}

func forecast(t *testing.T, trained risk.Trained, q risk.Query) []float64 {
	t.Helper()
	forecasts, err := trained.Forecaster.Forecast(t.Context(), q)
	rt.Check(t, err)
	rt.Equal(t, "the number of forecasts", len(forecasts), len(q.Present.Assets))
	return forecasts
}

// explained returns the out-of-sample R² on the last date, which is high only in the right units.
func explained(t *testing.T, p risk.Predictor, sections []risk.CrossSection) float64 {
	t.Helper()
	forecasts := forecast(t, train(t, p, training(sections)), query(sections))
	return stat.RSquaredFrom(forecasts, sections[len(sections)-1].Returns, nil)
}

func TestAllLearnACurveInUnitsOfReturns(t *testing.T) {
	sections := market(8, 200, 0, 0.005, func(x [][]float64) float64 { return 0.1 + 0.05*math.Abs(x[0][0]-x[0][1]) })
	eachPredictor(t, risk.Options{"epochs": 15, "batch": 64, "rate": 0.03}, func(t *testing.T, p risk.Predictor) {
		rt.Near(t, "R²", explained(t, p, sections), 1, 0.25)
	})
}

func TestOnlyRecurrentNetworksLearnASequence(t *testing.T) {
	sections := market(8, 250, 0.2, 0.005, func(x [][]float64) float64 { return 0.05 * (x[3][0] - x[1][0]) })
	eachPredictor(t, risk.Options{"epochs": 12, "batch": 64, "rate": 0.04}, func(t *testing.T, p risk.Predictor) {
		want := 0.0
		if _, ok := p.(risk.Sequential); ok {
			want = 1
		}
		rt.Near(t, "R²", explained(t, p, sections), want, 0.15)
	})
}

func TestThePastFadesUnlessItHelps(t *testing.T) {
	p, err := risk.Configure(rnn.New(), risk.Options{"epochs": 5, "batch": 64, "units": 4, "rate": 0.03})
	rt.Check(t, err)
	for want, earns := range map[float64]rule{0.2: linear, 1: func(x [][]float64) float64 { return 0.05 * x[2][0] }} {
		trained := train(t, p, training(market(16, 60, 0, 0.05, earns)))
		rt.Equal(t, "what is chosen", trained.Chosen, map[string]float64{"fade": want})
	}
}

func TestEpochsAreChosenAndRemembered(t *testing.T) {
	p, err := risk.Configure(dfn.New(), risk.Options{"layers": 1, "units": 4, "batch": 16, "rate": 0.02})
	rt.Check(t, err)
	epochs := func(sections []risk.CrossSection, state risk.State) (float64, risk.State) {
		tr := training(sections)
		tr.State = state
		trained := train(t, p, tr)
		return trained.Chosen["epochs"], trained.State
	}
	noise := market(8, 30, 0, 1, func([][]float64) float64 { return 0 })
	few, state := epochs(noise, nil)
	signal := market(8, 30, 0, 0, linear)
	many, _ := epochs(signal, nil)
	rt.Equal(t, "a clear signal is trained for longer than noise", many > few, true)

	got, _ := epochs(signal, state[:len(state)-1])
	rt.Equal(t, "the epochs after a damaged state", got, many)
	for range 11 {
		got, state = epochs(signal, state)
		rt.Equal(t, "the epochs within twelve trainings", got, few)
	}
	got, _ = epochs(signal, state)
	rt.Equal(t, "the epochs after twelve trainings", got, many)
}

func TestARunawayIsAnError(t *testing.T) {
	p, err := risk.Configure(dfn.New(), risk.Options{"layers": 8, "rate": 1, "epochs": 1, "batch": 16})
	rt.Check(t, err)
	_, err = p.Train(t.Context(), training(market(8, 30, 0, 0.1, linear)))
	rt.Fails(t, err, "diverged", "rate")
}

func TestTwoLayersOfLSTMLearnASingleSeries(t *testing.T) {
	const known = 240
	sections := market(known+60, 1, 0, 0.002, func(x [][]float64) float64 { return 0.02 * (x[2][1] - x[0][0]) })
	p, err := risk.Configure(lstm.New(), risk.Options{"layers": 2, "lags": lags, "epochs": 30, "batch": 32, "rate": 0.03})
	rt.Check(t, err)
	trained := train(t, p, training(sections[:known+1]))
	var forecasts, returns []float64
	for k := known; k < len(sections); k++ {
		forecasts = append(forecasts, forecast(t, trained, query(sections[:k+1]))...)
		returns = append(returns, sections[k].Returns...)
	}
	rt.Near(t, "R²", stat.RSquaredFrom(forecasts, returns, nil), 1, 0.1)
}

func TestThreadsChangeNoBit(t *testing.T) {
	sections := market(7, 150, 0.1, 0.1, linear)
	run := func(t *testing.T, p risk.Predictor, threads int, seed uint64) []float64 {
		eager := kernel.DefaultTuning()
		eager.ThreadWork = 1
		tr, q := training(sections), query(sections)
		tr.Engine, tr.Seed = kernel.Config{ISA: kernel.Best(), Threads: threads, Tuning: eager}.New(), seed
		defer tr.Engine.Rest()
		q.Engine = tr.Engine
		return forecast(t, train(t, p, tr), q)
	}
	for _, members := range []int{1, 3} { // threads share the shards of a batch, or the members
		eachPredictor(t, risk.Options{"members": members, "keep": 0.7, "epochs": 2}, func(t *testing.T, p risk.Predictor) {
			want := run(t, p, 1, 1)
			rt.Equal(t, "the forecasts on 4 threads", run(t, p, 4, 1), want)
			rt.Equal(t, "another seed gives the same", slices.Equal(run(t, p, 1, 2), want), false)
		})
	}
	rt.Equal(t, "the cross-sections afterwards", sections, market(7, 150, 0.1, 0.1, linear))
}

func TestFeaturesMayHaveAnyUnits(t *testing.T) {
	sections, scaled := market(6, 50, 0.1, 0.1, linear), market(6, 50, 0.1, 0.1, linear)
	for _, s := range scaled {
		for i := range s.Assets {
			s.Values.Set(i, 0, 1e12+1e9*s.Values.At(i, 0))
		}
	}
	eachPredictor(t, risk.Options{"epochs": 3}, func(t *testing.T, p risk.Predictor) {
		want := forecast(t, train(t, p, training(sections)), query(sections))
		for i, got := range forecast(t, train(t, p, training(scaled)), query(scaled)) {
			rt.Near(t, "a forecast", got, want[i], 1e-6)
		}
	})
}

func TestCancellingStopsTrainingAndForecasts(t *testing.T) {
	sections := market(7, 20, 0, 0.1, linear)
	for _, options := range []risk.Options{{}, {"epochs": 1 << 30}} {
		eachPredictor(t, options, func(t *testing.T, p risk.Predictor) {
			_, err := p.Train(&rt.Countdown{Context: t.Context(), Left: 5}, training(sections))
			rt.Equal(t, "training is cancelled", errors.Is(err, context.Canceled), true)
		})
	}
	eachPredictor(t, risk.Options{"epochs": 1}, func(t *testing.T, p risk.Predictor) {
		ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
		defer cancel()
		_, err := train(t, p, training(sections)).Forecaster.Forecast(ctx, query(sections))
		rt.Equal(t, "the forecast is too late", errors.Is(err, context.DeadlineExceeded), true)
	})
}

func TestWindowsWithNothingToLearnForecastTheirMean(t *testing.T) {
	present := query(market(4, 5, 0, 0, linear))
	for name, c := range map[string]struct {
		window []risk.CrossSection
		want   float64
	}{
		"no dates":      {nil, 0},
		"no assets":     {market(3, 0, 0, 0, linear), 0},
		"no returns":    {market(3, 5, 0, math.NaN(), linear), 0},
		"one return":    {market(1, 1, 0, 0, func([][]float64) float64 { return 0.3 }), 0.3},
		"equal returns": {market(3, 7, 0, 0, func([][]float64) float64 { return 0.1 }), 0.1},
	} {
		eachPredictor(t, nil, func(t *testing.T, p risk.Predictor) {
			trained := train(t, p, risk.Training{Features: rt.Names("x", features), Window: c.window})
			rt.Equal(t, name+": warnings", len(trained.Warnings), 1)
			for _, got := range forecast(t, trained, present) {
				rt.Near(t, name, got, c.want, 1e-15)
			}
		})
	}
}

func TestTinyAndConstantWindowsGiveSoundForecasts(t *testing.T) {
	wild, constant, gaps := market(4, 5, 0, 0, linear), market(2, 6, 0, 0.05, linear), market(9, 2, 0.6, 0.05, linear)
	wild[3].Values.Set(0, 0, 1e300)
	for _, s := range constant {
		for i := range s.Assets {
			copy(s.Values.Row(i), []float64{0.1, 0, -7})
		}
		s.Returns[2] = math.NaN()
	}
	eachPredictor(t, risk.Options{"units": 2}, func(t *testing.T, p risk.Predictor) {
		for name, window := range map[string][]risk.CrossSection{
			"one date": market(1, 2, 0, 0.05, linear), "constant features": constant, "empty dates": gaps,
		} {
			trained := train(t, p, risk.Training{Features: rt.Names("x", features), Window: window})
			forecasts := forecast(t, trained, query(wild))
			for _, got := range forecasts {
				rt.Near(t, name, got, 0, 1)
			}
			if name == "constant features" {
				rt.Equal(t, "the spread of the forecasts", slices.Max(forecasts), slices.Min(forecasts))
			}
			forecast(t, trained, query(market(1, 0, 0, 0, linear)))
		}
	})
}
