package linear_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/predictors/combination"
	"hyfa.dev/hyfa/predictors/elasticnet"
	"hyfa.dev/hyfa/predictors/lasso"
	"hyfa.dev/hyfa/predictors/ols"
	"hyfa.dev/hyfa/predictors/pls"
	"hyfa.dev/hyfa/predictors/ridge"
	"hyfa.dev/hyfa/predictors/svr"
)

// panel is a window, and then the present.
type panel []risk.CrossSection

// draw returns like features, of which the first two forecast returns that have fat tails, gaps and a market.
// The features of each row then go through reshape, if there is one.
func draw(seed uint64, dates, assets, features int, reshape func(row []float64, asset int)) panel {
	rng := rand.New(rand.NewPCG(seed, 1))
	p := make(panel, dates+1)
	for k, date := range rt.Dates(len(p)) {
		s, market := risk.CrossSection{Date: date, Values: kernel.NewMatrix(assets, features)}, 0.05*rng.NormFloat64()
		for i := range assets {
			row, common := s.Values.Row(i), rng.NormFloat64()
			r := market + 0.05*rng.NormFloat64()*math.Exp(0.5*rng.NormFloat64())
			for j := range row {
				if row[j] = 0.6*common + 0.8*rng.NormFloat64(); j < 2 {
					r += (0.02 - 0.03*float64(j)) * row[j]
				}
			}
			if reshape != nil {
				reshape(row, i)
			}
			if i%10 == 9 {
				r = math.NaN()
			}
			s.Assets, s.Returns = append(s.Assets, i), append(s.Returns, r)
		}
		p[k] = s
	}
	return p
}

// collinear makes the last six features a market column, a constant, a multiple of the first, and every industry.
func collinear(row []float64, asset int) {
	last := row[len(row)-6:]
	copy(last, []float64{1, 0.1, -2 * row[0], 0, 0, 0})
	last[3+asset%3] = 1
}

// alike makes the features differ by a hundredth of their size.
func alike(row []float64, _ int) {
	for j := 1; j < len(row); j++ {
		row[j] = row[0] + 0.01*row[j]
	}
}

func (p panel) window() []risk.CrossSection { return p[:len(p)-1] }
func (p panel) present() kernel.Matrix      { return p[len(p)-1].Values }

// model is a predictor with options.
type model struct {
	Name    string
	Options risk.Options
}

var defaults = []model{
	{Name: "ols"}, {Name: "combination"}, {Name: "ridge"}, {Name: "lasso"}, {Name: "elastic_net"}, {Name: "pls"},
	{Name: "svr"}, {"svr", risk.Options{"kernel": "rbf", "random_features": 16}},
}

func (m model) predictor(t testing.TB) risk.Predictor {
	t.Helper()
	p, err := risk.Configure(map[string]risk.Predictor{
		"ols": ols.New(), "combination": combination.New(), "ridge": ridge.New(), "lasso": lasso.New(),
		"elastic_net": elasticnet.New(), "pls": pls.New(), "svr": svr.New(),
	}[m.Name], m.Options)
	rt.Check(t, err)
	return p
}

func (m model) train(t testing.TB, p panel) risk.Trained {
	t.Helper()
	trained, err := m.predictor(t).Train(t.Context(), risk.Training{Window: p.window(), Engine: kernel.New(1)})
	rt.Check(t, err)
	return trained
}

func forecast(t testing.TB, trained risk.Trained, x kernel.Matrix) []float64 {
	t.Helper()
	query := risk.Query{Present: risk.CrossSection{Values: x}, Engine: kernel.New(1)}
	forecasts, err := trained.Forecaster.Forecast(t.Context(), query)
	rt.Check(t, err)
	return forecasts
}

// coefficients reads them off the forecasts for unit vectors.
func coefficients(t testing.TB, trained risk.Trained, features int) (w []float64, b float64) {
	t.Helper()
	x := kernel.NewMatrix(features+1, features)
	for j := range features {
		x.Set(j, j, 1)
	}
	w = forecast(t, trained, x)
	for j := range features {
		w[j] -= w[features]
	}
	return w[:features], w[features]
}

func nearAll(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	rt.Equal(t, what+": the length", len(got), len(want))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Errorf("%s: element %d is %v, want %v within %v", what, i, got[i], want[i], tolerance)
			return
		}
	}
}
