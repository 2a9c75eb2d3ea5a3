package conformance_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
)

// seer weighs each feature by its covariance with returns, but for the one flaw that its option names.
type seer struct {
	Flaw string `option:"flaw"`
}

func (*seer) Info() risk.Info { return risk.Info{Name: "seer"} }

func (s *seer) Train(_ context.Context, t risk.Training) (risk.Trained, error) {
	t.Window = slices.Clone(t.Window)
	if flaw := trainingFlaws[s.Flaw]; flaw != nil {
		flaw(&t)
	}
	x, y := risk.Stack(t.Window)
	f := &slopes{flaw: s.Flaw, weights: make([]float64, len(t.Features))}
	for j := range f.weights {
		column := make([]float64, len(y))
		for i := range column {
			column[i] = x.At(i, j)
		}
		if f.weights[j] = stat.Covariance(column, y, nil); s.Flaw == "divides by the variance" {
			f.weights[j] /= stat.Variance(column, nil)
		}
	}
	trained := risk.Trained{Forecaster: f, State: make(risk.State, len(y))}
	switch s.Flaw {
	case "forecasts percentages":
		floats.Scale(100, f.weights)
	case "shrinks to nothing":
		clear(f.weights)
	case "unseeded":
		f.weights[0] += 1e-9 * rand.Float64()
	case "sums by thread":
		f.weights[0] += 1e-15 * float64(t.Kernel().Threads())
	case "learns NaN":
		f.weights[0] += floats.Sum(t.Window[0].Returns)
	case "chooses NaN":
		trained.Chosen = map[string]float64{"penalty": math.NaN()}
	case "forgets its forecaster":
		trained.Forecaster = nil
	}
	return trained, nil
}

var trainingFlaws = map[string]func(*risk.Training){
	"pairs returns with the next date": func(t *risk.Training) {
		for k := range t.Window[1:] {
			t.Window[k].Values = t.Window[k+1].Values
		}
		t.Window = t.Window[:len(t.Window)-1]
	},
	"centres in place": func(t *risk.Training) {
		floats.AddConst(-stat.Mean(t.Window[0].Returns, nil), t.Window[0].Returns)
	},
	"expects as many rows": func(t *risk.Training) {
		if _, y := risk.Stack(t.Window); t.State != nil {
			_ = t.State[len(y)-1]
		}
	},
	"gaps as zeros": func(t *risk.Training) {
		for _, s := range t.Window {
			for i, r := range s.Returns {
				if math.IsNaN(r) {
					s.Returns[i] = 0
				}
			}
		}
	},
	"expects the same assets": func(t *risk.Training) {
		for _, s := range t.Window {
			_ = t.Window[0].Assets[len(s.Assets)-1]
		}
	},
	"holds out a date": func(t *risk.Training) { t.Window = t.Window[1:] },
	"deaf":             func(*risk.Training) { time.Sleep(time.Minute) },
}

type slopes struct {
	flaw    string
	weights []float64
}

func (f *slopes) Forecast(_ context.Context, q risk.Query) ([]float64, error) {
	forecasts := make([]float64, len(q.Present.Assets))
	for i := range forecasts {
		forecasts[i] = floats.Dot(f.weights, q.Present.Values.Row(i))
	}
	switch f.flaw {
	case "forecasts the first asset":
		return forecasts[:1], nil
	case "decays as it forecasts":
		floats.Scale(0.99, f.weights)
	}
	return forecasts, nil
}
