package linear_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestDefaultsLearnInUnitsOfReturns(t *testing.T) {
	p := draw(1, 6, 600, 2, nil)
	truth := make([]float64, p.present().Rows)
	for i := range truth {
		truth[i] = 0.02*p.present().At(i, 0) - 0.01*p.present().At(i, 1)
	}
	for _, m := range slices.Delete(slices.Clone(defaults), 1, 2) { // combination shrinks by design
		for _, learnt := range []string{"raw", "trimmed", "rank"} {
			if m.Name == "svr" && learnt == "rank" {
				continue // the median of ranks is steeper than their mean
			}
			m := m.with(nil)
			m.Options["target"] = learnt
			_, slope := stat.LinearRegression(truth, forecast(t, m.train(t, p), p.present()), nil, false)
			rt.Near(t, fmt.Sprint("the slope on the truth of ", m), slope, 1, 0.25)
		}
	}
}

func (m model) with(more map[string]float64) model {
	options := risk.Options{}
	maps.Copy(options, m.Options)
	for name, value := range more {
		options[name] = value
	}
	return model{m.Name, options}
}

func TestWhatIsChosenCanBeGiven(t *testing.T) {
	p := draw(2, 15, 40, 9, collinear)
	chosen := []string{"", "", "alpha", "alpha", "alpha l1_ratio", "components", "c epsilon", "c epsilon gamma"}
	for k, names := range chosen {
		open := defaults[k].train(t, p)
		rt.Equal(t, "the chosen", strings.Join(slices.Sorted(maps.Keys(open.Chosen)), " "), names)
		given := defaults[k].with(open.Chosen).train(t, p)
		rt.Equal(t, "the number chosen once all are given", len(given.Chosen), 0)
		rt.Equal(t, defaults[k].Name, forecast(t, given, p.present()), forecast(t, open, p.present()))
	}
}

// Slopes that each date draws anew look real to validation on random rows, and not to validation on whole dates.
func TestValidationIsByDate(t *testing.T) {
	const features = 12
	kept := func(lasting bool) float64 {
		p, slopes := draw(3, 8, 200, features, nil), rt.Normals(4, 9, features)
		for k, s := range p {
			if lasting {
				k = 0
			}
			for i := range s.Returns {
				s.Returns[i] += 0.1 * floats.Dot(slopes.RawRowView(k), s.Values.Row(i))
			}
		}
		shrunk, _ := coefficients(t, model{Name: "ridge"}.train(t, p), features)
		whole, _ := coefficients(t, model{Name: "ols"}.train(t, p), features)
		return floats.Norm(shrunk, 2) / floats.Norm(whole, 2)
	}
	rt.Near(t, "the share kept of slopes that last", kept(true), 1, 0.05)
	rt.Near(t, "the share kept of slopes that do not", kept(false), 0, 0.6)
}

func TestLassoKeepsAFeatureEvenOfNoise(t *testing.T) {
	for seed := range uint64(10) {
		p := draw(seed, 5, 30, 5, func(row []float64, _ int) { row[0], row[1] = 0, 0 })
		for _, name := range []string{"lasso", "elastic_net"} {
			forecasts := forecast(t, model{Name: name}.train(t, p), p.present())
			rt.Equal(t, name+" tells assets apart", slices.Max(forecasts) > slices.Min(forecasts), true)
		}
	}
	trained := model{"lasso", risk.Options{"alpha": 1}}.train(t, draw(1, 3, 30, 3, nil))
	rt.Fails(t, errors.New(strings.Join(trained.Warnings, "")), "same forecast")
}

func TestThreadsChangeNoBit(t *testing.T) {
	p := draw(5, 5, 500, 20, collinear)
	eager := kernel.DefaultTuning()
	eager.ThreadWork = 1
	for _, m := range defaults {
		e := kernel.Config{ISA: kernel.Best(), Threads: 3, Tuning: eager}.New()
		trained, err := m.predictor(t).Train(t.Context(), risk.Training{Window: p.window(), Engine: e})
		rt.Check(t, err)
		got, err := trained.Forecaster.Forecast(t.Context(), risk.Query{Present: p[len(p)-1], Engine: e})
		rt.Check(t, err)
		e.Rest()
		rt.Equal(t, m.Name, got, forecast(t, m.train(t, p), p.present()))
	}
}

func TestStateChangesNoBit(t *testing.T) {
	p, m := draw(6, 16, 30, 8, collinear), model{Name: "lasso"}
	state := m.train(t, p[:15]).State
	for name, c := range map[string]struct {
		panel
		state risk.State
	}{
		"the next window":         {p[1:16], state},
		"other data on its dates": {draw(7, 14, 30, 8, nil), state},
		"a state that is cut":     {p, state[:len(state)-3]},
	} {
		warm, err := m.predictor(t).Train(t.Context(), risk.Training{Window: c.window(), State: c.state})
		rt.Check(t, err)
		rt.Equal(t, name, warm, m.train(t, c.panel))
	}
}

func withAllReturns(p panel, r float64) panel {
	for _, s := range p {
		for i := range s.Returns {
			s.Returns[i] = r
		}
	}
	return p
}

func TestDegenerateWindows(t *testing.T) {
	gappy := draw(1, 4, 20, 3, nil)
	withAllReturns(gappy[1:2], math.NaN())
	gappy[2] = risk.CrossSection{Values: kernel.NewMatrix(0, 3)}
	for name, c := range map[string]struct {
		panel
		flat bool
	}{
		"one row":           {draw(1, 1, 1, 3, nil), true},
		"one row a date":    {draw(1, 3, 1, 3, nil), false},
		"one date":          {draw(1, 1, 30, 3, nil), false},
		"empty dates":       {gappy, false},
		"no features":       {draw(1, 3, 20, 0, nil), true},
		"constant features": {draw(1, 3, 20, 2, func(row []float64, _ int) { row[0], row[1] = 0.1, 0 }), true},
		"constant returns":  {withAllReturns(draw(1, 3, 20, 3, nil), 0.01), true},
		"returns of 0":      {withAllReturns(draw(1, 3, 20, 3, nil), 0), true},
	} {
		for _, m := range defaults {
			trained := m.train(t, c.panel)
			rt.Equal(t, name+": it converged", strings.Contains(fmt.Sprint(trained.Warnings), "limit"), false)
			forecasts := forecast(t, trained, c.present())
			nearAll(t, fmt.Sprint(name, m), forecasts, make([]float64, c.present().Rows), 1)
			if _, y := risk.Stack(c.window()); c.flat && m.Name != "svr" {
				nearAll(t, fmt.Sprint(name, m), forecasts, slices.Repeat([]float64{stat.Mean(y, nil)}, len(forecasts)), 1e-15)
			}
			rt.Equal(t, "the forecasts of no assets", len(forecast(t, trained, c.present().Slice(0, 0))), 0)
		}
	}
}

func TestRefusals(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	sound, huge := draw(1, 3, 20, 3, nil), draw(1, 3, 20, 3, func(row []float64, _ int) { row[1] *= 1e200 })
	for _, m := range defaults {
		train := func(ctx context.Context, p panel) error {
			_, err := m.predictor(t).Train(ctx, risk.Training{Window: p.window()})
			return err
		}
		rt.Fails(t, train(t.Context(), sound[:1]), "no returns")
		rt.Fails(t, train(t.Context(), withAllReturns(draw(1, 3, 20, 3, nil), math.NaN())), "no returns")
		rt.Fails(t, train(t.Context(), huge), "too large")
		rt.Equal(t, m.Name+" is cancelled", train(cancelled, sound), context.Canceled)
	}
	_, err := model{"svr", risk.Options{"gamma": 1}}.predictor(t).Train(t.Context(), risk.Training{Window: sound.window()})
	rt.Fails(t, err, "gamma", `kernel = "rbf"`)
}

func TestCancellationMidwayGivesNoForecaster(t *testing.T) {
	training := risk.Training{Window: draw(1, 3, 40, 4, nil).window(), Engine: kernel.New(1)}
	for _, m := range defaults {
		for asks := 0; ; asks += 1 + asks/2 {
			ctx := &rt.Countdown{Context: t.Context(), Left: asks}
			_, err := m.predictor(t).Train(ctx, training)
			if ctx.Left >= 0 {
				break
			}
			rt.Equal(t, m.Name, err, context.Canceled)
		}
	}
}
