// This program serves a predictor to hyfa.
package main

import (
	"context"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

// A study sets the tagged fields as options. These values are their defaults.
var defaults = &predictor{Shrinkage: 0.5}

type predictor struct {
	Shrinkage float64 `option:"shrinkage" min:"0" max:"1" help:"the share of each slope to remove"`
}

func (*predictor) Info() risk.Info {
	return risk.Info{Name: "slopes", Help: "Weighs each feature by its own slope against returns."}
}

func (p *predictor) Train(ctx context.Context, t risk.Training) (risk.Trained, error) {
	x, y := risk.Stack(t.Window) // a row for each date and asset that has a return
	learnt := line{intercept: stat.Mean(y, nil)}
	for j := range t.Features {
		feature := mat.Col(nil, j, x.Dense())
		centre, variance := stat.MeanVariance(feature, nil)
		slope := (1 - p.Shrinkage) * stat.Covariance(feature, y, nil) / max(variance, 1e-12)
		learnt.intercept, learnt.slopes = learnt.intercept-slope*centre, append(learnt.slopes, slope)
	}
	return risk.Trained{Forecaster: learnt}, ctx.Err()
}

// line is what the predictor has learnt.
type line struct {
	intercept float64
	slopes    []float64
}

func (l line) Forecast(_ context.Context, q risk.Query) ([]float64, error) {
	forecasts := make([]float64, len(q.Present.Assets))
	for i := range forecasts {
		forecasts[i] = l.intercept
		for j, value := range q.Present.Values.Row(i) {
			forecasts[i] += l.slopes[j] * value
		}
	}
	return forecasts, nil
}

func main() { plugins.Serve(defaults) }
