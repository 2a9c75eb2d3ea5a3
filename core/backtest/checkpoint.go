package backtest

import (
	"context"
	"maps"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// Checkpoint is a walk just after a refit: all that it needs, besides its setup and the same data, to go on to the
// bit. It holds no returns, and its size does not grow with the length of the walk.
type Checkpoint struct {
	Calendar   Calendar // the refit was on End rows
	Assets     []string // by column
	Candidates []string // as sets number them
	Forecast   Forecast

	Starts               []Start // of every set that was fitted in the refit
	Moments, HostMoments []risk.SavedMoments

	// With a selector: its memory, and its proposals, which the rows up to the next refit score.
	Memory    risk.State
	Proposals []*risk.Model

	// For an estimator that takes no gaps: what it was given in their place, row by row.
	Drawing Drawing
	Draws   []float64
}

// Start is a set's warm start.
type Start struct {
	Set   uint64 // its key
	State risk.State
}

// Continue walks from a checkpoint, or from the calendar's start if that is nil, and scores no forecast on the way.
// It returns what [Latest] does, and the new checkpoint. The calendar must end at a refit, and may differ from the
// checkpoint's only by a later end. The caller answers for the data and settings being those of the checkpoint.
func Continue(ctx context.Context, s Setup, from *Checkpoint) (*Forecast, *Checkpoint, error) {
	w, start := newWalker(s), s.Calendar.Start(s.Selector != nil)
	w.saves, w.fitter.batch.Recurring = true, true
	if from != nil {
		if err := w.restore(from); err != nil {
			return nil, nil, err
		}
		start = from.Calendar.End
	}
	next := from
	if err := w.walk(ctx, start); err != nil {
		return nil, nil, err
	}
	if w.feed.rows < s.Calendar.End {
		w.fitter.exports = true
		err := w.refit(ctx, s.Calendar.End)
		if err == nil {
			next, err = w.checkpoint()
		}
		if err != nil {
			return nil, nil, err
		}
	}
	forecast, err := w.export()
	return forecast, next, err
}

// checkpoint must follow a refit that exports.
func (w *walker) checkpoint() (*Checkpoint, error) {
	f := w.forecast
	c := &Checkpoint{
		Calendar: w.Calendar, Forecast: Forecast{Fit: f.Fit, Set: f.Set, Thin: f.Thin, Selected: f.Selected},
		Moments: w.fitter.moments, Memory: w.memory, Drawing: w.drawer.Drawing,
	}
	c.Calendar.End, c.Forecast.State = w.feed.rows, nil
	for _, asset := range w.feed.assets {
		c.Assets = append(c.Assets, w.Panel.Assets[asset])
	}
	if w.feed.exposures != nil {
		for _, candidate := range w.feed.exposures.Candidates {
			c.Candidates = append(c.Candidates, candidate.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(w.fitter.round)) {
		c.Starts = append(c.Starts, Start{key, w.fitter.round[key].State})
	}
	if w.Selector != nil {
		for _, proposal := range w.proposals {
			c.Proposals = append(c.Proposals, proposal.model)
		}
	}
	history, err := w.mirror.current()
	if err != nil {
		return nil, err
	}
	c.HostMoments = history.SaveMoments()
	c.Draws, err = w.drawer.draws(history)
	return c, err
}
