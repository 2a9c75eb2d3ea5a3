package host_test

import (
	"math"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// walk returns the predictions of rounds that train, only forecast, and train on fewer features.
func walk(t *testing.T, p session.Provider, choice session.Choice, assets, threads int) (all []session.Prediction) {
	predictor, err := p.OpenPredictor(t.Context(), choice)
	rt.Check(t, err)
	defer predictor.Close()
	round := session.Round{Features: rt.Names("f", 9), Window: 3, Seed: 1 << 63, Threads: threads}
	for month, date := range rt.Dates(7) {
		s := risk.CrossSection{Date: date, Values: kernel.FromGonum(rt.Normals(uint64(month), assets+month, 9))}
		var returns []float64
		for i := range s.Values.Rows {
			s.Assets, returns = append(s.Assets, month+i), append(returns, s.Values.At(i, 0)/20+math.Sin(float64(i))/10)
		}
		if returns[month] = math.NaN(); month < 4 {
			s.Returns = returns
			round.Sections = append(round.Sections, s)
			continue
		}
		round.Sections, round.Train, round.Blank = append(round.Sections, s), month != 5, month > 4
		if month == 6 {
			round.Use = []int{0, 4, 8}
		}
		prediction, err := predictor.Predict(t.Context(), round)
		rt.Check(t, err)
		rt.Check(t, prediction.Check(round))
		all, round.Sections, round.Returns = append(all, prediction), nil, returns
	}
	return all
}

func TestPredictorsGiveTheSameBitsOverRPC(t *testing.T) {
	library, err := session.NewLibrary(components...)
	rt.Check(t, err)
	h := start(t)
	for _, c := range []struct {
		choice session.Choice
		assets int
	}{
		{session.Choice{Name: "gbdt", Options: risk.Options{"trees": 3, "validation": 0.3}}, 2000}, // in two chunks
		{session.Choice{Name: "lstm", Options: risk.Options{"epochs": 3}}, 30},
	} {
		rt.Equal(t, c.choice.Name, walk(t, h, c.choice, c.assets, 2), walk(t, library, c.choice, c.assets, 1))
	}
}
