package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// The panel on which most checks of a predictor run.
const panelAssets, panelWindow, panelFeatures = 60, 6, 4

// volatility is that of the signal in a panel's returns, and also that of the noise.
const volatility = 0.05

// panel is simulated monthly cross-sections: a window, and then those to forecast.
type panel struct {
	window   int
	sections []risk.CrossSection
}

// signal is the return to expect of an asset. Only its first two features count.
func signal(features []float64) float64 { return volatility * (0.8*features[0] - 0.6*features[1]) }

// drawPanel returns a window and as many later cross-sections as given, with independent standard normal features.
func (t *trial) drawPanel(assets, features, window, later int) panel {
	random, p := rand.New(rand.NewPCG(t.Seed, 0)), panel{window: window}
	for month := range window + later {
		s := risk.CrossSection{
			Date:   time.Date(2020, time.February+time.Month(month), 0, 0, 0, 0, 0, time.UTC),
			Values: kernel.NewMatrix(assets, features),
		}
		for i := range assets {
			for j := range features {
				s.Values.Set(i, j, random.NormFloat64())
			}
			s.Assets = append(s.Assets, i)
			s.Returns = append(s.Returns, signal(s.Values.Row(i))+volatility*random.NormFloat64())
		}
		p.sections = append(p.sections, s)
	}
	return p
}

func (t *trial) usualPanel(later int) panel {
	return t.drawPanel(panelAssets, panelFeatures, panelWindow, later)
}

func (p panel) features() []string {
	names := make([]string, p.sections[0].Values.Cols)
	for j := range names {
		names[j] = fmt.Sprint("f", j)
	}
	return names
}

func (p panel) shape() risk.Shape {
	shape := risk.Shape{Assets: len(p.sections[0].Assets), Periods: p.window}
	for _, name := range p.features() {
		shape.Candidates = append(shape.Candidates, risk.Candidate{Name: name, Columns: []string{name}})
	}
	return shape
}

// each calls change on every asset of every cross-section.
func (p panel) each(change func(month int, features []float64, earned *float64)) {
	for month, s := range p.sections {
		for i := range s.Assets {
			change(month, s.Values.Row(i), &s.Returns[i])
		}
	}
}

// narrow leaves a cross-section only the assets from, …, to−1 of those that it has.
func (p panel) narrow(month, from, to int) {
	s := &p.sections[month]
	s.Assets, s.Values, s.Returns = s.Assets[from:to], s.Values.Slice(from, to), s.Returns[from:to]
}

// round returns one that trains, with copies of the cross-sections from, …, present, which a predictor cannot spoil
// for the next session.
func (t *trial) round(p panel, from, present int) session.Round {
	r := session.Round{Features: p.features(), Train: true, Window: p.window, Seed: t.Seed, Threads: 1}
	if from > 0 {
		r.Returns = slices.Clone(p.sections[from-1].Returns)
	}
	for _, s := range p.sections[from : present+1] {
		s.Assets, s.Values, s.Returns = slices.Clone(s.Assets), s.Values.Clone(), slices.Clone(s.Returns)
		r.Sections = append(r.Sections, s)
	}
	r.Sections[len(r.Sections)-1].Returns = nil
	return r
}

// rounds returns one for each cross-section after the window. Only the first trains.
func (t *trial) rounds(p panel) []session.Round {
	rounds := []session.Round{t.round(p, 0, p.window)}
	for month := p.window + 1; month < len(p.sections); month++ {
		r := t.round(p, month, month)
		r.Train = false
		rounds = append(rounds, r)
	}
	return rounds
}

// separateWindows returns rounds that train on windows which share no date.
func (t *trial) separateWindows(p panel) []session.Round {
	rounds := []session.Round{t.round(p, 0, p.window)}
	for present := 2 * p.window; present < len(p.sections); present += p.window {
		rounds = append(rounds, t.round(p, present-p.window+1, present))
	}
	return rounds
}

func (t *trial) withPredictor(use func(session.Predictor) error) error {
	predictor, err := t.Provider.OpenPredictor(t.ctx, t.Choice)
	if err != nil {
		return err
	}
	defer predictor.Close()
	return use(predictor)
}

// predict takes a new session through the rounds. Like the host, it checks every forecast.
func (t *trial) predict(rounds ...session.Round) (predictions []session.Prediction, err error) {
	err = t.withPredictor(func(predictor session.Predictor) error {
		for number, r := range rounds {
			prediction, err := predictor.Predict(t.ctx, r)
			if err == nil {
				err = prediction.Check(r)
			}
			if err != nil {
				return during(err, "in round %d, which %s", number+1,
					map[bool]string{true: "trains", false: "only forecasts"}[r.Train])
			}
			predictions = append(predictions, prediction)
		}
		return nil
	})
	return predictions, err
}

func sameForecasts(got, want []float64) error {
	for i := range want {
		if math.Float64bits(got[i]) != math.Float64bits(want[i]) {
			return fmt.Errorf("the forecast of asset %d went from %v to %v, and must be the same to the bit", i, want[i], got[i])
		}
	}
	return nil
}
