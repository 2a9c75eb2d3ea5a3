package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/state"
)

// Update asks for a model's next forecast.
type Update struct {
	Model string       // may be empty if the study has one
	Date  time.Time    // of the last row to use; zero is the last there is
	From  *state.State // nil starts as [Orchestrator.Fit] does

	// Missing is asked, if the model is still From's, whether to export it again. Nil is no.
	Missing func() bool
}

// Updated is the outcome of an Update.
type Updated struct {
	Fitted *Fitted      // nil if nothing has changed, and nothing is missing
	State  *state.State // to go on from; it lists no files yet if there is a Fitted
	Notes  []string     // which files the state had to complete

	Restart string // why the walk started again, if it did; Fitted has it as a warning too
	Walked  int    // the periods that the model has gained on From's
	Waiting int    // the periods since its refit, which wait for the next
}

// Update carries a model's walk on through the rows that are new since a state, which it does not change.
// The forecast is that of a backtest whose first date follows the first update's last, except that statistical
// factors are rotated to stay as they were.
// If past data or the settings have changed, it starts again.
// The study's files need hold only recent rows, as the state keeps the earlier ones. A Panel must hold them all.
func (o Orchestrator) Update(ctx context.Context, study Study, u Update) (*Updated, error) {
	var archive data.Archive
	if study.Panel == nil {
		study.Data, archive = cmp.Or(u.From, &state.State{}).Archive.Attach(study.Data)
	}
	j, err := o.prepareFit(ctx, study, u.Model, u.Date)
	if err != nil {
		return nil, err
	}
	m, rows := j.models[0], j.calendar.End
	next := &state.State{Model: m.Name, Settings: o.settingsOf(j), Archive: archive}
	updated := &Updated{State: next, Notes: j.completions()}
	var from *backtest.Checkpoint
	if u.From != nil {
		if updated.Restart, err = j.changeSince(u.From, next.Settings); err != nil {
			return nil, err
		}
		next.Axes = u.From.Axes
	}
	if u.From != nil && updated.Restart == "" {
		from = &u.From.Checkpoint
		j.calendar = from.Calendar.Through(rows)
		updated.Walked, updated.Waiting = j.calendar.End-from.Calendar.End, rows-j.calendar.End
		if updated.Walked == 0 && m.Name == u.From.Model && (u.Missing == nil || !u.Missing()) {
			*next = *u.From
			next.Archive = archive // with any rows that wait
			return updated, nil
		}
		if err := o.plan(ctx, j, m); err != nil { // a selector's budget is that of the walk's first fit
			return nil, err
		}
	}
	updated.Fitted, err = o.fit(ctx, j, func(ctx context.Context, s backtest.Setup) (*backtest.Forecast, error) {
		forecast, checkpoint, err := backtest.Continue(ctx, s, from)
		if err == nil {
			next.Checkpoint = *checkpoint
		}
		return forecast, err
	})
	if err != nil {
		return nil, err
	}
	next.Ledger = state.NewLedger(j.setup(m), j.calendar.End, next.Checkpoint.Assets)
	updated.finish(from == nil || updated.Walked > 0)
	updated.Fitted.Labels = j.labels(updated.Fitted) // no sooner, since finish changes factors
	return updated, nil
}

// finish gives the model the terms of the last one, and its warning.
func (u *Updated) finish(isNew bool) {
	f, factorReturns := u.Fitted, kernel.Matrix{}
	if f.Explained != nil {
		factorReturns = f.Explained.FactorReturns
	}
	if isNew {
		u.State.Axes = u.State.Axes.Follow(f.Assets, f.Model)
	}
	f.Model = u.State.Axes.Apply(f.Model, factorReturns)
	if u.Restart != "" {
		f.Warnings = slices.Insert(f.Warnings, 0, u.Restart+", so the model was fitted afresh")
	}
}

func (j *prepared) completions() (notes []string) {
	for _, change := range j.changes {
		if change.Kind == data.FromState {
			notes = append(notes, change.Detail)
		}
	}
	return notes
}

// changeSince says why j's one model cannot go on from a state, or is empty if it can.
// It fails if the state is worth more than what would replace it.
func (j *prepared) changeSince(s *state.State, settings state.Settings) (string, error) {
	m, rows := j.models[0], j.calendar.End
	if last := j.panel.Dates[rows-1]; last.Before(s.Date()) {
		return "", fmt.Errorf("the data to use end on %s, but the saved state has reached %s, so nothing was changed; "+
			"check that the files are whole, or fit an earlier model with hyfa fit --date",
			data.FormatDate(last), data.FormatDate(s.Date()))
	}
	if kept := backtest.RowsThrough(j.panel.Dates, s.Date()); 2*kept < len(s.Ledger.Dates) {
		return "", fmt.Errorf("the returns, as the study now reads them, have %d of the saved state's %d periods, so "+
			"nothing was changed; give the whole history, or remove the state to start afresh", kept, len(s.Ledger.Dates))
	}
	change := settings.Change(s.Settings)
	if change == "" {
		change = state.NewLedger(j.setup(m), min(rows, len(s.Ledger.Dates)), s.Checkpoint.Assets).Revision(s.Ledger)
	}
	if change != "" && m.Name != s.Model {
		return "", fmt.Errorf("the saved state is that of model %q; give model %q a folder of its own with --out",
			s.Model, m.Name)
	}
	return change, nil
}
