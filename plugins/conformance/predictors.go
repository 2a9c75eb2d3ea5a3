package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
)

// leastCorrelation with the signal leaves room for a learner that is far less efficient than least squares.
const leastCorrelation = 0.5

// validForecasts also wants returns, since an optimiser weighs them against costs.
func validForecasts(t *trial) error {
	p := t.usualPanel(2)
	if err := t.plan(p.shape()); err != nil {
		return err
	}
	predictions, err := t.predict(t.rounds(p)...)
	if err != nil {
		return err
	}
	forecasts := predictions[0].Returns
	size, usual := floats.Norm(forecasts, 2)/math.Sqrt(float64(len(forecasts))), math.Sqrt2*volatility
	if size > 3*usual {
		return fmt.Errorf("the forecasts are %.3g times the size of the returns; "+
			"they must be returns, and not ranks, scores or percentages", size/usual)
	}
	return nil
}

// learnsSignal trains on three separate windows, since slopes drawn at random would pass one in five.
func learnsSignal(t *trial) error {
	p := t.usualPanel(1 + 2*panelWindow)
	return t.findsSignal(t.separateWindows(p)...)
}

func (t *trial) findsSignal(rounds ...session.Round) error {
	predictions, err := t.predict(rounds...)
	for k, prediction := range predictions {
		forecasts, present := prediction.Returns, rounds[k].Sections[len(rounds[k].Sections)-1]
		if floats.Min(forecasts) == floats.Max(forecasts) {
			return errors.New("every asset has the same forecast, though half the returns' variance is a linear signal")
		}
		signals := make([]float64, len(forecasts))
		for i := range signals {
			signals[i] = signal(present.Values.Row(i))
		}
		if correlation := stat.Correlation(forecasts, signals, nil); !(correlation >= leastCorrelation) {
			return fmt.Errorf("the forecasts have a correlation of %.2f with a linear signal that is half the returns' "+
				"variance, and need %v", correlation, leastCorrelation)
		}
	}
	return err
}

// missingReturns hides the better returns of a rising market, so that zeros in their place turn the signal round.
func missingReturns(t *trial) error {
	p, seen := t.drawPanel(panelAssets, panelFeatures, 2*panelWindow, 2), 0
	p.each(func(month int, features []float64, earned *float64) {
		seen++
		if *earned += 4 * volatility; month == 1 || month == p.window-1 || signal(features) > 0 && seen%4 > 0 {
			*earned = math.NaN()
		}
	})
	return during(t.findsSignal(t.rounds(p)...),
		"with many returns NaN, and two dates that have none (a missing return is not zero)")
}

// changingAssets moves the universe along at each date, and at last replaces it.
func changingAssets(t *trial) error {
	p := t.drawPanel(3*panelAssets, panelFeatures, panelWindow, 2)
	for month := range panelWindow + 1 {
		p.narrow(month, 3*month, panelAssets+5*month)
	}
	p.narrow(panelWindow+1, 2*panelAssets, 3*panelAssets)
	return during(t.findsSignal(t.rounds(p)...), "as assets come and go")
}

// retrained gives the predictor its state on a later window of another size, and then takes features away.
func retrained(t *trial) error {
	p := t.usualPanel(3)
	for month := range panelWindow {
		p.narrow(month, 0, panelAssets/2)
	}
	rounds := t.rounds(p)
	rounds[1].Train = true
	rounds[2].Train, rounds[2].Use = true, []int{0, 1, 3}
	_, err := t.predict(rounds...)
	return during(err, "trained again on more assets, and then on fewer features")
}

func repeatableForecasts(t *trial) error {
	p := t.usualPanel(2)
	run := func(threads int) ([]session.Prediction, error) {
		rounds := t.rounds(p)
		for i := range rounds {
			// The panel is so small that the kernel would otherwise leave its threads idle.
			rounds[i].Train, rounds[i].Threads, rounds[i].Tuning = true, threads, kernel.DefaultTuning()
			rounds[i].Tuning.ThreadWork = 1
		}
		return t.predict(rounds...)
	}
	want, err := run(1)
	if err != nil {
		return err
	}
	again := func(threads int) error {
		got, err := run(threads)
		for i := 0; err == nil && i < len(got); i++ {
			if err = sameForecasts(got[i].Returns, want[i].Returns); err == nil && !maps.Equal(got[i].Chosen, want[i].Chosen) {
				err = fmt.Errorf("it chose %v, and before it chose %v", got[i].Chosen, want[i].Chosen)
			}
		}
		return err
	}
	if err = again(4); err == nil {
		return nil
	}
	if onOne := again(1); onOne != nil {
		return during(onOne, "trained again in a new session")
	}
	return during(err, "trained again on several threads in place of one")
}

// roundLeavesInputs looks at the inputs themselves, which a session in this process borrows. Of another process's
// copies, it can see only whether a second forecast differs: blanking a feature that is 0 asks the same query again.
func roundLeavesInputs(t *trial) error {
	const idle = panelFeatures - 1
	p := t.usualPanel(1)
	p.each(func(_ int, features []float64, _ *float64) { features[idle] = 0 })
	lent, want := t.round(p, 0, p.window), t.round(p, 0, p.window)
	lent.Blank = true
	predictions, err := t.predict(lent)
	if err != nil {
		return err
	}
	for month, s := range lent.Sections {
		if !reflect.DeepEqual(s, want.Sections[month]) {
			return fmt.Errorf("it changed the cross-section of %s; work on a copy", s.Date.Format("2006-01-02"))
		}
	}
	if !slices.Equal(lent.Features, want.Features) {
		return errors.New("it changed the names of the features; work on a copy")
	}
	return during(sameForecasts(predictions[0].Blanked[idle], predictions[0].Returns),
		"asked twice, as if the first forecast had changed its query or what was learnt")
}

// tinyWindow has one date, with more features than assets. Then it keeps one feature, and at last one asset.
func tinyWindow(t *trial) error {
	const assets, features = 12, 16
	p := t.drawPanel(assets, features, 1, 3)
	p.narrow(3, 0, 1)
	rounds := t.rounds(p)
	rounds[1].Train, rounds[1].Use = true, []int{0}
	rounds[2].Use = rounds[1].Use
	job := fmt.Sprintf("on one date of %d assets, with %d features and then one", assets, features)
	return t.unlessRefused(job, p.shape(), func() error {
		_, err := t.predict(rounds...)
		return err
	})
}

// constantData tries windows that leave a solver with nothing to divide by, each in a round of its own.
func constantData(t *trial) error {
	const window = 3
	spoilers := []func(features []float64, earned *float64){
		func(features []float64, _ *float64) { features[1], features[2], features[3] = features[0], 0, 1 },
		func(features []float64, _ *float64) { clear(features) },
		func(_ []float64, earned *float64) { *earned = 0 },
	}
	p := t.drawPanel(panelAssets/3, panelFeatures, window, 1+window*(len(spoilers)-1))
	p.each(func(month int, features []float64, earned *float64) {
		spoilers[min(month/window, len(spoilers)-1)](features, earned)
	})
	_, err := t.predict(t.separateWindows(p)...)
	return during(err, "with features constant or repeated in round 1, all 0 in round 2, and returns all 0 in round 3")
}

func cancelledTraining(t *trial) error {
	return t.interrupt("a training", func(ctx context.Context, begin func()) error {
		return t.withPredictor(func(predictor session.Predictor) error {
			p := t.drawPanel(4*panelAssets, 2*panelFeatures, 2*panelWindow, 1) // for a training that lasts
			round := t.round(p, 0, p.window)
			begin()
			_, err := predictor.Predict(ctx, round)
			return err
		})
	}, func() error {
		_, err := t.predict(t.rounds(t.usualPanel(1))...)
		return err
	})
}
