package trees_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/predictors/gbdt"
	"hyfa.dev/hyfa/predictors/xgboost"
)

// curved has no linear part.
func curved(x []float64) float64 { return 0.03*math.Abs(x[0]) + 0.02*math.Abs(x[1]) }
func linear(x []float64) float64 { return 0.01 + 0.03*x[0] }
func flat([]float64) float64     { return 0.01 }

// market draws normal features, and returns that are a rule of them plus noise.
func market(dates, assets, features int, noise float64, rule func([]float64) float64) []risk.CrossSection {
	random, sections := rand.New(rand.NewPCG(1, 2)), make([]risk.CrossSection, dates)
	for k := range sections {
		s := &sections[k]
		s.Values = kernel.NewMatrix(assets, features)
		for i := range assets {
			for j := range features {
				s.Values.Set(i, j, random.NormFloat64())
			}
			s.Assets, s.Returns = append(s.Assets, i), append(s.Returns, rule(s.Values.Row(i))+noise*random.NormFloat64())
		}
	}
	return sections
}

func train(t testing.TB, p risk.Predictor, options risk.Options, training risk.Training) risk.Trained {
	t.Helper()
	p, err := risk.Configure(p, options)
	rt.Check(t, err)
	trained, err := p.Train(t.Context(), training)
	rt.Check(t, err)
	return trained
}

func forecast(t testing.TB, trained risk.Trained, present risk.CrossSection) []float64 {
	t.Helper()
	forecasts, err := trained.Forecaster.Forecast(t.Context(), risk.Query{Present: present})
	rt.Check(t, err)
	return forecasts
}

// skill returns the share of a rule's variance, on new assets, that the forecasts explain as they stand.
func skill(t *testing.T, trained risk.Trained, features int, rule func([]float64) float64) float64 {
	fresh := market(2, 500, features, 0, rule)[1]
	return stat.RSquaredFrom(forecast(t, trained, fresh), fresh.Returns, nil)
}

func TestDefaultsForecastReturnsThatAreNotLinear(t *testing.T) {
	window := market(6, 1000, 3, 0.05, curved)
	for _, p := range []risk.Predictor{gbdt.New(), xgboost.New()} {
		if got := skill(t, train(t, p, nil, risk.Training{Window: window}), 3, curved); got < 0.6 {
			t.Errorf("%s explains %.2f of the signal", p.Info().Name, got)
		}
	}
}

func TestDefaultsLearnASingleSeries(t *testing.T) {
	trained := train(t, gbdt.New(), nil, risk.Training{Window: market(300, 1, 8, 0.03, linear)})
	if got := skill(t, trained, 8, linear); got < 0.75 || trained.Warnings != nil {
		t.Errorf("it explains %.2f of the signal, and warns %q", got, trained.Warnings)
	}
}

func TestAFeatureThatAllAssetsShareIsLearnt(t *testing.T) {
	window := market(40, 60, 2, 0.01, flat)
	for _, s := range window {
		for i := range s.Assets {
			s.Values.Set(i, 0, s.Values.At(0, 0))
			s.Returns[i] += 0.03 * s.Values.At(0, 0)
		}
	}
	trained := train(t, gbdt.New(), risk.Options{"target": "raw"}, risk.Training{Window: window})
	if got := skill(t, trained, 2, linear); got < 0.8 {
		t.Errorf("it explains %.2f of the signal", got)
	}
}

// A dummy's 1s are a little different on each date once it is standardised, and earn 2% on some dates and 0 on others.
func TestADummyDoesNotGiveAwayItsDate(t *testing.T) {
	window := market(6, 100, 1, 0, flat)
	for k, s := range window {
		for i := range s.Assets {
			s.Values.Set(i, 0, float64(i%2)*(2+float64(k)/100)-1)
			s.Returns[i] = float64(i%2*(k%2)) * 0.02
		}
	}
	trained := train(t, gbdt.New(), textbook(nil), risk.Training{Window: window})
	for _, s := range window {
		if got := forecast(t, trained, s)[:2]; !floats.EqualApprox(got, []float64{0, 0.01}, 1e-9) {
			t.Errorf("it forecasts %v at %v", got, s.Values.At(1, 0))
		}
	}
	trained = train(t, gbdt.New(), textbook(risk.Options{"common_range": false}), risk.Training{Window: window})
	wantClose(t, forecast(t, trained, window[1]), window[1].Returns, 1e-6)
}

func TestEveryAssetIsInTheSampleForTheBins(t *testing.T) {
	window := market(8192, 2, 1, 0, flat)
	for _, s := range window {
		s.Values.Set(0, 0, -1)
		s.Values.Set(1, 0, 1)
		s.Returns[1] = 0.02
	}
	trained := train(t, gbdt.New(), risk.Options{"trees": 1, "learning_rate": 1}, risk.Training{Window: window})
	wantClose(t, forecast(t, trained, window[0]), window[0].Returns, 1e-9)
}

func TestValidationChoosesTheTreesAndThenLearnsFromAllDates(t *testing.T) {
	chosen := func(window []risk.CrossSection) float64 {
		trained := train(t, gbdt.New(), risk.Options{"validation": 0.25, "trees": 300}, risk.Training{Window: window})
		fixed := train(t, gbdt.New(), risk.Options{"trees": trained.Chosen["trees"]}, risk.Training{Window: window})
		rt.Equal(t, "the forecasts", forecast(t, trained, window[0]), forecast(t, fixed, window[0]))
		return trained.Chosen["trees"]
	}
	window := market(8, 100, 2, 0.01, linear)
	lasting := chosen(window)
	floats.Scale(-1, window[6].Returns)
	floats.Scale(-1, window[7].Returns)
	if reversed := chosen(window); lasting < 40 || reversed != 1 {
		t.Errorf("%v trees for a signal that lasts, and %v for one that turns round", lasting, reversed)
	}
	single := train(t, gbdt.New(), risk.Options{"validation": 0.25}, risk.Training{Window: window[:1]})
	if single.Chosen["trees"] != 100 || len(single.Warnings) != 1 {
		t.Errorf("on one date it chose %v, and warns %q", single.Chosen, single.Warnings)
	}
}

func TestOnlyTheSeedChangesTheBits(t *testing.T) {
	window, tuning := market(4, 300, 19, 0.05, curved), kernel.DefaultTuning()
	tuning.ThreadWork = 1
	run := func(threads int, seed uint64) []float64 {
		engine := kernel.Config{Threads: threads, Tuning: tuning}.New()
		defer engine.Rest()
		training := risk.Training{Window: window, Seed: seed, Engine: engine}
		trained := train(t, xgboost.New(), risk.Options{"trees": 10, "validation": 0.3}, training)
		forecasts, err := trained.Forecaster.Forecast(t.Context(), risk.Query{Present: window[0], Engine: engine})
		rt.Check(t, err)
		return forecasts
	}
	want := run(1, 1)
	rt.Equal(t, "the forecasts on 2 threads", run(2, 1), want)
	rt.Equal(t, "the forecasts on 7 threads", run(7, 1), want)
	if slices.Equal(run(1, 2), want) {
		t.Error("the seed changes nothing")
	}
}

// fuse is a context that is cancelled once it has been asked so many times, on one thread.
type fuse struct {
	context.Context
	left *int
}

func (f fuse) Err() error {
	if *f.left--; *f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationStopsEveryStage(t *testing.T) {
	window, engine := market(3, 100, 2, 0.05, linear), kernel.New(1)
	p := gbdt.New()
	p.Trees, p.Validation = 10, 0.3
	for questions := 0; ; questions++ {
		ctx := fuse{t.Context(), new(questions)}
		trained, err := p.Train(ctx, risk.Training{Window: window, Engine: engine})
		if err == nil {
			_, err = trained.Forecaster.Forecast(ctx, risk.Query{Present: window[0], Engine: engine})
		}
		if *ctx.left >= 0 {
			if err != nil || questions < 2*p.Trees {
				t.Errorf("it ended with %v, having asked %d times", err, questions)
			}
			return
		} else if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled after %d questions, it ended with %v", questions, err)
		}
	}
}

func TestWindowsWithNothingToLearnForecastTheirMean(t *testing.T) {
	blank := market(3, 60, 2, 0.05, flat)
	for _, s := range blank {
		clear(s.Values.Data)
	}
	for name, window := range map[string][]risk.CrossSection{
		"one return":        market(1, 1, 2, 0.05, flat),
		"equal returns":     market(3, 60, 2, 0, flat),
		"constant features": blank,
		"no features":       market(3, 60, 0, 0.05, flat),
	} {
		for _, target := range []string{"raw", "trimmed", "rank"} {
			trained := train(t, gbdt.New(), risk.Options{"target": target}, risk.Training{Window: window})
			_, y := risk.Stack(window)
			for _, got := range forecast(t, trained, market(1, 3, window[0].Values.Cols, 0, flat)[0]) {
				rt.Near(t, name+", "+target, got, stat.Mean(y, nil), 1e-15)
			}
			rt.Equal(t, name+": the warnings", len(trained.Warnings), 1)
		}
	}
	unknown := market(2, 3, 2, math.NaN(), flat)
	for _, window := range [][]risk.CrossSection{nil, unknown} {
		_, err := gbdt.New().Train(t.Context(), risk.Training{Window: window})
		rt.Fails(t, err, "no returns")
	}
}

func TestTwoRowsAreToldApartAtAnyScale(t *testing.T) {
	for _, values := range [][]float64{{-1, 1}, {1, math.Nextafter(1, 2)}, {-1.7e308, 1.7e308}, {0, 5e-324}} {
		for _, size := range []float64{1e-30, 1, 1e30} {
			s := market(1, 2, 1, 0, flat)[0]
			s.Values.Set(0, 0, values[0])
			s.Values.Set(1, 0, values[1])
			s.Returns = []float64{-size, size}
			got := forecast(t, train(t, gbdt.New(), textbook(nil), risk.Training{Window: []risk.CrossSection{s}}), s)
			rt.Near(t, fmt.Sprint("the spread at ", values, size), (got[1]-got[0])/size, 2, 1e-9)
		}
	}
}

func BenchmarkDefaults(b *testing.B) {
	for _, features := range []int{5, 96} {
		training := risk.Training{Window: market(12, 5000, features, 0.3, curved), Engine: kernel.New(1)}
		b.Run(fmt.Sprint("train/", features), func(b *testing.B) {
			for b.Loop() {
				train(b, gbdt.New(), nil, training)
			}
		})
		b.Run(fmt.Sprint("forecast/", features), func(b *testing.B) {
			trained := train(b, gbdt.New(), nil, training)
			query := risk.Query{Present: training.Window[0], Engine: training.Engine}
			for b.Loop() {
				_, err := trained.Forecaster.Forecast(b.Context(), query)
				rt.Check(b, err)
			}
		})
	}
}
