package session_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// reporter warns of what it was trained on, and forecasts the sum of all that it is shown, in memory that it reuses.
type reporter struct {
	Earlier int `option:"lags"`
	sum     [1]float64
}

func (*reporter) Info() risk.Info { return risk.Info{Name: "tracer"} }

func (r *reporter) Lags() int { return r.Earlier }

func (r *reporter) Train(_ context.Context, t risk.Training) (risk.Trained, error) {
	_, earlier := risk.Stack(t.Earlier)
	x, window := risk.Stack(t.Window)
	seen := fmt.Sprint(t.Features, earlier, window, x.Row(0), len(t.State))
	return risk.Trained{Forecaster: r, State: make(risk.State, len(t.State)+1), Warnings: []string{seen}}, nil
}

func (r *reporter) Forecast(_ context.Context, q risk.Query) ([]float64, error) {
	r.sum[0] = 0
	for _, s := range append(q.Earlier, q.Present) {
		for _, value := range s.Values.Row(0) {
			r.sum[0] += value
		}
	}
	return r.sum[:], nil
}

// months returns a round of one asset, whose features in month m are m and 100·m, and whose return is −m.
func months(from, present int) session.Round {
	r := session.Round{Features: []string{"a", "b"}, Window: 2, Returns: []float64{float64(1 - from)}}
	for month := from; month <= present; month++ {
		m := float64(month)
		s := risk.CrossSection{Assets: []int{7}, Values: kernel.NewMatrix(1, 2)}
		if copy(s.Values.Row(0), []float64{m, 100 * m}); month < present {
			s.Returns = []float64{-m}
		}
		r.Sections = append(r.Sections, s)
	}
	return r
}

func TestAPredictorSeesItsWindowItsLagsAndItsState(t *testing.T) {
	library, err := session.NewLibrary(tracer{}, &reporter{}) // of the same name
	rt.Check(t, err)
	_, err = library.OpenEstimator(t.Context(), session.Choice{Name: "tracer"})
	rt.Check(t, err)
	_, err = library.OpenPredictor(t.Context(), session.Choice{Name: "tracer", Options: risk.Options{"lags": 37}})
	rt.Fails(t, err, "37 lags")
	predictor, err := library.OpenPredictor(t.Context(), session.Choice{Name: "tracer", Options: risk.Options{"lags": 1}})
	rt.Check(t, err)
	_, err = predictor.Predict(t.Context(), months(1, 3))
	rt.Fails(t, err, "must train")
	barren, err := library.OpenPredictor(t.Context(), session.Choice{Name: "tracer"})
	rt.Check(t, err)
	unknown := months(1, 2)
	unknown.Train, unknown.Sections[0].Returns[0] = true, math.NaN()
	_, err = barren.Predict(t.Context(), unknown)
	rt.Fails(t, err, "no returns to learn from")

	for _, c := range []struct {
		from, present int
		use           []int
		seen          []string // nil if it does not train
		want          []float64
	}{
		{1, 3, nil, []string{"[a b] [] [-1 -2] [1 100] 0"}, []float64{505, 500, 5}},
		{4, 4, nil, nil, []float64{707, 700, 7}},
		{5, 6, nil, []string{"[a b] [-3] [-4 -5] [4 400] 1"}, []float64{1111, 1100, 11}},
		{7, 7, []int{1}, []string{"[b] [-4] [-5 -6] [500] 0"}, []float64{1300, 0}},
		{8, 8, []int{1}, nil, []float64{1500, 0}},
	} {
		round := months(c.from, c.present)
		round.Train, round.Use, round.Blank = c.seen != nil, c.use, true
		got, err := predictor.Predict(t.Context(), round)
		rt.Check(t, err)
		rt.Check(t, got.Check(round))
		rt.Equal(t, "the training", got.Warnings, c.seen)
		for _, blanked := range got.Blanked {
			got.Returns = append(got.Returns, blanked...)
		}
		rt.Equal(t, "the forecast, and those without each feature", got.Returns, c.want)
	}
}

func TestEveryBlankedForecastIsChecked(t *testing.T) {
	round := months(1, 2)
	round.Blank = true
	p := session.Prediction{Returns: []float64{0}, Blanked: [][]float64{{0}}}
	rt.Fails(t, p.Check(round), "blanked 1 features of 2")
	p.Blanked = append(p.Blanked, []float64{math.Inf(1)})
	rt.Fails(t, p.Check(round), "forecast 1 of 1 is +Inf")
}
