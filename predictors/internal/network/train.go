package network

import (
	"context"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Options is embedded in a predictor.
type Options struct {
	target.Options
	Layers  int     `option:"layers" min:"1" max:"16" help:"the number of hidden layers"`
	Units   int     `option:"units" min:"1" max:"1024" help:"the size of each hidden layer"`
	Members int     `option:"members" min:"1" max:"1000" help:"how many networks are trained, from different weights"`
	Keep    float64 `option:"keep" min:"0" max:"1" help:"the share of the networks, the best, that is averaged"`
	Epochs  *int    `option:"epochs" min:"1" help:"passes over the window; if left out, chosen on its later dates"`
	Batch   int     `option:"batch" min:"1" max:"65536" help:"the most samples in one step"`
	Rate    float64 `option:"rate" min:"1e-9" max:"1" help:"Adam's learning rate"`
	Decay   float64 `option:"decay" min:"0" max:"1000" help:"each step divides the weights by 1 + rate × decay"`
}

// Recurrent is embedded in a predictor that reads sequences, and makes it [risk.Sequential].
type Recurrent struct {
	Options
	Earlier int `option:"lags" min:"0" max:"36" help:"how many earlier cross-sections it reads beside each one"`
}

// Lags returns how many earlier cross-sections are read.
func (r Recurrent) Lags() int { return r.Earlier }

// Train trains networks of the given kind, which read the given number of lags.
func Train(ctx context.Context, t risk.Training, o Options, kind Kind, lags int) (risk.Trained, error) {
	if !slices.ContainsFunc(t.Window, func(s risk.CrossSection) bool { return len(s.Assets) > 1 }) {
		o.Target = target.Raw // a single series has no cross-section to compare its return with
	}
	e := t.Kernel()
	window, units := o.Apply(t.Window)
	f := &forecaster{scaler: newScaler(window, len(t.Features))}
	earlier := latest(t.Earlier, lags)
	s := newSamples(e, slices.Concat(earlier, window), len(earlier), lags+1, f.scaler)
	mean, spread := standardize(s.targets)
	f.units = target.Units{Mean: units.Mean + units.Scale*mean, Scale: units.Scale * spread}
	if f.units.Scale == 0 {
		const warning = "a window has no returns that differ, so every forecast from it is the same"
		return risk.Trained{Forecaster: constant(f.units.Mean), State: t.State, Warnings: []string{warning}}, ctx.Err()
	}

	shape := shape{kind: kind, features: len(t.Features), layers: o.Layers, units: o.Units, steps: lags + 1}
	trained := risk.Trained{Forecaster: f}
	if o.Epochs == nil {
		c, err := o.choose(ctx, e, t, shape, s)
		if err != nil {
			return risk.Trained{}, err
		}
		o.Epochs, trained.State = new(int(c.Epochs)), c.save()
		trained.Chosen = map[string]float64{"epochs": float64(c.Epochs)}
	}
	all := o.newEnsemble(e, shape, s, t.Seed)
	if err := all.train(ctx, e, *o.Epochs); err != nil {
		return risk.Trained{}, err
	}
	f.committee = all.best(o.kept())
	return trained, nil
}

func (o Options) kept() int { return max(1, int(math.Round(o.Keep*float64(o.Members)))) }

func latest(sections []risk.CrossSection, n int) []risk.CrossSection {
	return sections[max(0, len(sections)-n):]
}

// standardize gives the values mean 0 and variance 1, unless their spread is 0.
func standardize(values []float64) (mean, spread float64) {
	n, sum, squares := float64(len(values)), 0.0, 0.0
	if n == 0 {
		return 0, 0
	}
	for _, v := range values {
		sum += v - values[0]
	}
	mean = values[0] + sum/n
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	if spread = math.Sqrt(squares / n); spread > 0 {
		for i, v := range values {
			values[i] = (v - mean) / spread
		}
	}
	return mean, spread
}

type forecaster struct {
	committee committee
	scaler    scaler
	units     target.Units
}

func (f *forecaster) Forecast(ctx context.Context, q risk.Query) ([]float64, error) {
	e, steps := q.Kernel(), f.committee.shape.steps
	q.Present.Returns = nil
	sections := append(slices.Clone(latest(q.Earlier, steps-1)), q.Present)
	outputs, err := f.committee.outputs(ctx, e, newSamples(e, sections, len(sections)-1, steps, f.scaler))
	if err != nil {
		return nil, err
	}
	return f.units.Restore(outputs), nil
}

type constant float64

func (c constant) Forecast(_ context.Context, q risk.Query) ([]float64, error) {
	return slices.Repeat([]float64{float64(c)}, len(q.Present.Assets)), nil
}
