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
	Penalty float64 `option:"penalty" min:"0" max:"1000" help:"the weight of the squared weights in the loss"`
}

// Recurrent is embedded in a predictor that reads sequences, and makes it [risk.Sequential].
type Recurrent struct {
	Options
	Earlier int      `option:"lags" min:"0" max:"36" help:"how many earlier cross-sections it reads beside each one"`
	Fade    *float64 `option:"fade" min:"0" max:"1" help:"lag k is scaled by fade^k; if left out, 0.2 or 1 is chosen"`
}

// Lags returns how many earlier cross-sections are read.
func (r Recurrent) Lags() int { return r.Earlier }

// TrainDense trains feed-forward networks.
func TrainDense(ctx context.Context, t risk.Training, o Options) (risk.Trained, error) {
	return Train(ctx, t, Recurrent{Options: o}, Dense)
}

// plan is what all the ensembles of one training have in common.
type plan struct {
	Recurrent
	shape   shape
	batches int // in an epoch: the same for a pilot, so that its epochs mean as many steps
	seed    uint64
}

// Train trains networks of the given kind.
func Train(ctx context.Context, t risk.Training, o Recurrent, kind Kind) (risk.Trained, error) {
	if !slices.ContainsFunc(t.Window, func(s risk.CrossSection) bool { return len(s.Assets) > 1 }) {
		o.Target = target.Raw // a single series has no cross-section to compare its return with
	}
	if o.Lags() == 0 {
		o.Fade = new(0.0) // there is nothing to choose
	}
	e, steps := t.Kernel(), o.Lags()+1
	window, units := o.Apply(t.Window)
	f := &forecaster{scaler: newScaler(window, len(t.Features))}
	earlier := latest(t.Earlier, o.Lags())
	s := newSamples(e, slices.Concat(earlier, window), len(earlier), steps, f.scaler)
	mean, spread := standardize(s.targets)
	f.units = target.Units{Mean: units.Mean + units.Scale*mean, Scale: units.Scale * spread}
	if f.units.Scale == 0 {
		const warning = "a window has no returns that differ, so every forecast from it is the same"
		return risk.Trained{Forecaster: constant(f.units.Mean), State: t.State, Warnings: []string{warning}}, ctx.Err()
	}

	p := plan{
		Recurrent: o, batches: ceilDiv(s.count(), o.Batch), seed: t.Seed,
		shape: shape{kind: kind, features: len(t.Features), layers: o.Layers, units: o.Units, steps: steps},
	}
	c, err := p.choose(ctx, e, t, s)
	if err != nil {
		return risk.Trained{}, err
	}
	all := p.newEnsemble(e, s, c.Fade)
	if err := all.train(ctx, e, int(c.Epochs)); err != nil {
		return risk.Trained{}, err
	}
	f.committee = all.best(o.kept())
	trained := risk.Trained{Forecaster: f, State: c.save(), Chosen: map[string]float64{}}
	if o.Epochs == nil {
		trained.Chosen["epochs"] = float64(c.Epochs)
	}
	if o.Fade == nil {
		trained.Chosen["fade"] = c.Fade
	}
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
	q.Present.Returns = make([]float64, len(q.Present.Assets)) // so that each asset is a sample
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
