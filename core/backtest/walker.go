// Package backtest walks a model forward through time, scores its forecasts, and compares models.
//
// The forecast that is scored on a row is fitted on the rows before it. The host does all the scoring,
// so an estimator sees a row only after its forecast of that row is final.
package backtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
)

// Setup is one model, ready to walk.
type Setup struct {
	Panel    *data.Panel
	Tape     *screen.Tape // the panel's screening, at least to the calendar's end
	View     *data.View   // the exposures that the model may use
	Inputs   Inputs
	Calendar Calendar

	Estimator    session.Estimator
	Capabilities risk.Capabilities
	Selector     session.Selector // may be nil
	Budget       *int             // for the selector

	Memory risk.Memory
	Seed   uint64
	Tuning kernel.Tuning

	Threads  func() int            // the model's present share of the CPUs
	Progress func(done, total int) // may be nil; a walk that fails ends with done = total
}

// walker is the state of one model's walk.
type walker struct {
	Setup
	feed   feed
	fitter fitter
	mirror mirror
	drawer drawer
	groups data.Groups
	engine *kernel.Engine
	judge  judge

	live     []int // the columns in the universe at the last refit
	forecast *Forecast
	warnings []string
	saves    bool // it ends in a Checkpoint, and scores no forecast

	// With a selector: its memory, its last proposals, and their scores since.
	memory    risk.State
	proposals []*marginals
	common    []int // the columns that every proposal covers
	scores    [][]float64
}

func newWalker(s Setup) *walker {
	recurring := s.Calendar.End-s.Calendar.Start(s.Selector != nil) > s.Calendar.RefitEvery
	w := &walker{
		Setup: s,
		feed:  newFeed(s), groups: s.Panel.Groups(),
		fitter: fitter{
			estimator: s.Estimator, threads: s.Threads, reportsLoglik: s.Capabilities.Loglik,
			batch: session.Batch{Memory: s.Memory, Seed: s.Seed, Tuning: s.Tuning, Recurring: recurring},
		},
		engine: kernel.New(1),
	}
	w.fitter.admit, w.judge = w.admit, newJudge(w.engine, s.Panel.PeriodsPerYear)
	return w
}

// Walk scores the model on every row of its calendar. If it fails, the record holds the periods that finished.
func Walk(ctx context.Context, s Setup) Record {
	began, w := time.Now(), newWalker(s)
	var record Record
	record.Periods, record.Err = w.walk(ctx, s.Calendar.Start(s.Selector != nil))
	record.Longer = w.judge.windows()
	if record.Err == nil && len(record.Periods) == 0 {
		record.Err = errors.New("no asset has a return to score in the backtest's periods")
	}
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
	if _, err := w.walk(ctx, s.Calendar.Start(s.Selector != nil)); err != nil {
		return nil, err
	}
	if err := w.refit(ctx, s.Calendar.End); err != nil {
		return nil, err
	}
	return w.export()
}

// export returns the last refit's forecast, with its assets named.
func (w *walker) export() (*Forecast, error) {
	factors := w.forecast.Model.Factors
	for i, name := range factors {
		if slices.Contains(factors[:i], name) { // they label the tables of an export
			return nil, fmt.Errorf("the estimator returned two factors named %q", name)
		}
	}
	for _, column := range w.live {
		w.forecast.Assets = append(w.forecast.Assets, w.Panel.Assets[w.feed.assets[column]])
	}
	w.forecast.Explain = w.explain
	return w.forecast, nil
}

func (w *walker) walk(ctx context.Context, start int) (periods []Period, err error) {
	defer func() {
		if total := w.Calendar.End - start; err != nil && ctx.Err() == nil && w.Progress != nil && total > 0 {
			w.Progress(total, total)
		}
	}()
	for row := start; row < w.Calendar.End; row++ {
		if row > w.feed.rows && (row == start || w.Calendar.refits(row)) { // a restored walk has its first refit
			if err := w.refit(ctx, row); err != nil {
				return periods, err
			}
		}
		if err := w.scoreProposals(row); err != nil {
			return periods, err
		}
		if row >= w.Calendar.First && !w.saves {
			period, err := w.scoreForecast(row)
			if err != nil {
				return periods, err
			}
			if period.Assets > 0 {
				periods = append(periods, period)
			}
		}
		if w.Progress != nil {
			w.Progress(row+1-start, w.Calendar.End-start)
		}
	}
	return periods, nil
}

// scoreForecast scores the forecast on a row. The period has no Assets if none has a return.
func (w *walker) scoreForecast(row int) (Period, error) {
	for _, asset := range w.feed.assets[w.judge.draws.Assets():] {
		w.judge.draws.Add(w.Panel.Assets[asset])
	}
	o := w.feed.outcome(row, w.live)
	period, err := w.judge.score(trial{
		marginals: w.forecast.marginals, industries: w.groups.At(row-1, w.feed.assets),
		outcome: o, date: w.Panel.Dates[row],
	})
	if period.Assets > 0 {
		w.forecast.annotate(&period, o.columns)
	}
	return period, err
}

// scoreProposals scores the selector's proposals on the assets that they all cover.
func (w *walker) scoreProposals(row int) error {
	if w.Selector == nil {
		return nil
	}
	o, scores := w.feed.outcome(row, w.common), make([]float64, len(w.proposals))
	for i := 0; i < len(scores) && len(o.columns) > 0; i++ {
		m, err := w.proposals[i].of(w.engine, o.columns)
		if err != nil {
			return err
		}
		scores[i] = m.Loglik(o.returns)
	}
	w.scores = append(w.scores, scores)
	return nil
}
