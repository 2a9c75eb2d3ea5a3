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
	Part         *Part            // of the selector's sets; nil is the whole model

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
	saves    bool // it may make a Checkpoint

	// In a backtest: what its record will hold.
	scoring bool
	keeper  Keeper // may be nil
	began   time.Time
	periods []Period
	rounds  []Round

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
		engine: kernel.New(1), began: time.Now(),
	}
	if s.Part != nil {
		w.Selector = &sharer{Selector: s.Selector, part: *s.Part}
	}
	w.fitter.admit, w.judge = w.admit, newJudge(w.engine, s.Panel.PeriodsPerYear)
	return w
}

// Latest returns the forecast for the row after the calendar's last, which need not exist.
// The calendar must score nothing: its First and End are the number of rows to use.
func Latest(ctx context.Context, s Setup) (*Forecast, error) {
	w := newWalker(s)
	if err := w.walk(ctx, s.Calendar.Start(s.Selector != nil)); err != nil {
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

// walk goes from a row to the calendar's end.
func (w *walker) walk(ctx context.Context, from int) (err error) {
	start := from
	if w.scoring {
		start = w.Calendar.Start(w.Selector != nil) // progress counts what an earlier run did
	}
	total := w.Calendar.End - start
	defer func() {
		if err != nil && !errors.Is(err, ErrPaused) && ctx.Err() == nil && w.Progress != nil && total > 0 {
			w.Progress(total, total)
		}
	}()
	if w.scoring && w.Progress != nil { // the first fit may be long
		w.Progress(from-start, total)
	}
	for row := from; row < w.Calendar.End; row++ {
		if err := w.step(ctx, row, row == from); err != nil {
			return err
		}
		if w.Progress != nil {
			w.Progress(row+1-start, total)
		}
	}
	return nil
}

// step refits if that is due before a row, and scores the row.
func (w *walker) step(ctx context.Context, row int, first bool) error {
	if row > w.feed.rows && (first || w.Calendar.refits(row)) { // a restored walk has its first refit
		if err := w.refitAndKeep(ctx, row); err != nil {
			return err
		}
	}
	if err := w.scoreProposals(row); err != nil || row < w.Calendar.First || !w.scoring || w.Part != nil {
		return err
	}
	period, err := w.scoreForecast(row)
	if period.Assets > 0 {
		w.periods = append(w.periods, period)
	}
	return err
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
	if w.scores = append(w.scores, scores); w.Part != nil {
		w.rounds[len(w.rounds)-1].Scores = w.scores
	}
	return nil
}
