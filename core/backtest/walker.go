// Package backtest walks a model forward through time, scores its forecasts, and compares models.
//
// The forecast that is scored on a row is fitted on the rows before it. The host does all the scoring,
// so an estimator sees a row only after its forecast of that row is final.
package backtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Setup is one model, ready to walk.
type Setup struct {
	Panel    *data.Panel
	View     *data.View // the exposures that the model may use
	Calendar Calendar

	Estimator    session.Estimator
	Capabilities risk.Capabilities
	Selector     session.Selector // may be nil
	Budget       *int             // for the selector

	Memory risk.Memory
	Seed   uint64
	Tuning kernel.Tuning

	Threads  func() int            // the model's present share of the CPUs
	Progress func(done, total int) // may be nil
}

// walker is the state of one model's walk.
type walker struct {
	Setup
	feed   feed
	fitter fitter
	engine *kernel.Engine

	forecast *Forecast
	warnings []string

	// With a selector: its memory, its last proposals, and their scores since.
	memory    risk.State
	proposals []*factor.Gaussian
	scores    [][]float64
}

func newWalker(s Setup) *walker {
	recurring := s.Calendar.End-s.Calendar.Start(s.Selector != nil) > s.Calendar.RefitEvery
	return &walker{
		Setup: s,
		feed:  feed{panel: s.Panel, view: s.View, pastExposures: s.Capabilities.PastExposures},
		fitter: fitter{
			estimator: s.Estimator, threads: s.Threads,
			batch: session.Batch{Memory: s.Memory, Seed: s.Seed, Tuning: s.Tuning, Recurring: recurring},
		},
		engine: kernel.New(1),
	}
}

// Walk scores the model on every row of its calendar. If it fails, the record holds the periods that finished.
func Walk(ctx context.Context, s Setup) Record {
	began, w := time.Now(), newWalker(s)
	var record Record
	record.Err = w.walk(ctx, func(row int) {
		period := w.forecast.score(s.Panel.Returns.Row(row))
		period.Date = s.Panel.Dates[row]
		record.Periods = append(record.Periods, period)
	})
	record.Fits, record.Warnings, record.Seconds = w.fitter.fits, w.warnings, time.Since(began).Seconds()
	if s.Selector != nil {
		record.Candidates = s.View.Names()
	}
	return record
}

// Latest returns the forecast for the row after the calendar's last, which need not exist.
// The calendar must score nothing: its First and End are the number of rows to use.
func Latest(ctx context.Context, s Setup) (*Forecast, error) {
	w := newWalker(s)
	if err := w.walk(ctx, nil); err != nil {
		return nil, err
	}
	if err := w.refit(ctx, s.Calendar.End); err != nil {
		return nil, err
	}
	return w.forecast, nil
}

func (w *walker) walk(ctx context.Context, score func(row int)) error {
	start := w.Calendar.Start(w.Selector != nil)
	for row := start; row < w.Calendar.End; row++ {
		if row == start || w.Calendar.refits(row) {
			if err := w.refit(ctx, row); err != nil {
				return err
			}
		}
		if w.Selector != nil {
			scores := make([]float64, len(w.proposals))
			for i, proposal := range w.proposals {
				scores[i] = proposal.Loglik(w.Panel.Returns.Row(row))
			}
			w.scores = append(w.scores, scores)
		}
		if row >= w.Calendar.First {
			score(row)
		}
		if w.Progress != nil {
			w.Progress(row+1-start, w.Calendar.End-start)
		}
	}
	return nil
}

// refit makes a new forecast from the given number of rows.
func (w *walker) refit(ctx context.Context, rows int) (err error) {
	defer func() {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil {
			err = fmt.Errorf("fitting on the data up to %s: %w", data.FormatDate(w.Panel.Dates[rows-1]), err)
		}
	}()
	update, err := w.feed.advance(rows)
	if err != nil {
		return err
	}
	w.fitter.newRound(update)
	selection, err := w.choose(ctx)
	if err != nil {
		return err
	}
	fits, err := w.fitter.fit(ctx, selection.Proposals, true)
	if err != nil {
		return err
	}
	w.proposals = make([]*factor.Gaussian, len(fits))
	for i, fit := range fits {
		if w.proposals[i], err = check(w.engine, fit.Model, len(w.Panel.Assets)); err != nil {
			return err
		}
	}
	w.adopt(selection, fits[selection.Choice])
	return nil
}

func (w *walker) adopt(selection risk.Selection, chosen *keptFit) {
	w.fitter.lastChoice, w.memory, w.scores = chosen.handle, selection.State, nil
	w.forecast = &Forecast{Fit: chosen.Fit, gaussian: w.proposals[selection.Choice]}
	if w.Selector != nil {
		for _, candidate := range selection.Proposals[selection.Choice].Candidates {
			w.forecast.Selected = append(w.forecast.Selected, w.feed.exposures.Candidates[candidate].Name)
		}
	}
	for _, warning := range chosen.Warnings {
		if !slices.Contains(w.warnings, warning) {
			w.warnings = append(w.warnings, warning)
		}
	}
}
