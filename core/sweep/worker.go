package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
)

// Worker does units, with the components of its own provider and no others. Many goroutines may use it at once.
type Worker struct {
	Provider session.Provider
	Store    Store
	Build    string // as given to [New]

	CPUs   int // which the units under way share
	Tuning kernel.Tuning
	Memory *Budget

	// Interval is the time between a walk's checkpoints. 0 is two seconds, or longer if they are slow to save.
	// It changes no result.
	Interval time.Duration

	local   bool // its records reach the run without the store
	shelf   shelf
	running atomic.Int64
}

// threads returns a unit's present share of the CPUs. Units that wait for memory take none.
func (w *Worker) threads() int { return max(1, w.CPUs/max(1, int(w.running.Load()))) }

// fleeting reports whether nothing that is stored outlives the run.
func (w *Worker) fleeting() bool {
	_, fleeting := w.Store.(*memoryStore)
	return fleeting
}

// Advance carries a unit on from its checkpoint until it is done, or has run for about the limit; 0 is none.
// It is safe to repeat, also on two workers at once. Its error is a [*Failure], a [*Refusal], or worth a retry.
func (w *Worker) Advance(
	ctx context.Context, key string, limit time.Duration, progress func(done, total int),
) (finished bool, err error) {
	if _, done, err := load(ctx, w.Store, key+recordSuffix); done || err != nil {
		return done, err
	}
	encoded, found, err := load(ctx, w.Store, key+unitSuffix)
	if !found {
		return false, cmp.Or(err, error(missing("the unit")))
	}
	var u unit
	if err := json.Unmarshal(encoded, &u); err != nil || u.Build != w.Build {
		return false, refuse("the worker's hyfa is build %s and the run's is %s; use the same on both", w.Build, u.Build)
	}
	if err := w.admit(&u); err != nil {
		return false, err
	}
	record := w.do(ctx, key, &u, limit, progress)
	if _, failed := errors.AsType[*Failure](record.Err); failed {
		_ = saveFrom(ctx, w.Store, key+failureSuffix, &record) // the failure itself matters more
	}
	if errors.Is(record.Err, backtest.ErrPaused) {
		return false, nil
	}
	return record.Err == nil, record.Err
}

// admit makes sure that the worker's components are the run's.
func (w *Worker) admit(u *unit) error {
	own := w.Provider.Components()
	for _, c := range u.components() {
		switch {
		case session.Namesake(own, c.Kind, c.Name) < 0:
			return refuse("the worker has no plugin that serves %q; only its operator can allow one", c.Name)
		case session.Fingerprint(w.Provider, c.Choice) != c.Fingerprint:
			return refuse("the worker's code of %q differs from the run's; give both the same plugin", c.Name)
		}
	}
	return nil
}

// unchanged keeps what was fitted with an edited file from being stored under the old one's key.
func (w *Worker) unchanged(u *unit) error {
	for _, c := range u.components() {
		if c.Fingerprint != "" && session.Fingerprint(w.Provider, c.Choice) != c.Fingerprint {
			return fmt.Errorf("a file that an option of %q names has changed since this run began, so nothing is saved "+
				"(if the plugin itself writes that file, end its name with .log)", c.Name)
		}
	}
	return nil
}

// do walks a unit, and stores its record if that is whole.
func (w *Worker) do(
	ctx context.Context, key string, u *unit, limit time.Duration, progress func(done, total int),
) (record backtest.Record) {
	release, err := w.Memory.take(ctx, u)
	if err != nil {
		return backtest.Record{Err: err}
	}
	defer release()
	w.running.Add(1)
	defer w.running.Add(-1)

	setup, err := w.shelf.setup(ctx, w.Store, u)
	if err != nil {
		return backtest.Record{Err: err}
	}
	setup.Tuning, setup.Threads, setup.Progress = w.Tuning, w.threads, progress
	err = setup.Open(ctx, w.Provider, u.Estimator.Choice, u.selector(), func(s backtest.Setup) error {
		record = w.walk(ctx, key, u, s, limit)
		return blame(ctx, record.Err)
	})
	if record.Err = err; err != nil || u.Part == nil && w.fleeting() {
		return record
	}
	switch edited := w.unchanged(u); {
	case edited == nil:
		record.Err = w.finish(ctx, key, &record)
	case w.local:
		record.Warnings = append(record.Warnings, edited.Error())
	default:
		record.Err = &Failure{edited}
	}
	return record
}

// blame tells a model's own failure from the other ways in which a walk ends.
func blame(ctx context.Context, err error) error {
	_, stores := errors.AsType[storeError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil || stores || errors.Is(err, backtest.ErrPaused):
		return err
	}
	return &Failure{err}
}

// walk goes on from the unit's checkpoint, by its parts' choices if they are all in the store.
func (w *Worker) walk(ctx context.Context, key string, u *unit, s backtest.Setup, limit time.Duration) backtest.Record {
	if !w.local {
		if err := w.unchanged(u); err != nil {
			return backtest.Record{Err: err}
		}
	}
	script, err := w.join(ctx, u, s)
	if err != nil {
		return backtest.Record{Err: err}
	}
	stageKey := key + stageSuffix
	if script != nil {
		s.Selector, stageKey = script, key+scriptSuffix
	}
	from := &backtest.Stage{}
	if found, err := loadInto(ctx, w.Store, stageKey, from); err != nil {
		return backtest.Record{Err: storeError{err}}
	} else if !found {
		from = nil
	}
	record := backtest.Resume(ctx, s, from, w.keeper(ctx, stageKey, u, limit))
	if script != nil {
		record.Fits, record.Seconds = script.Fits, record.Seconds+script.Seconds
	}
	return record
}

// join returns nil if the model must be walked whole.
func (w *Worker) join(ctx context.Context, u *unit, s backtest.Setup) (*backtest.Script, error) {
	parts := u.parts()
	records := make([]backtest.Record, len(parts))
	for i, part := range parts {
		key, err := part.key()
		if err != nil {
			return nil, err
		}
		if found, err := loadInto(ctx, w.Store, key+recordSuffix, &records[i]); err != nil {
			return nil, storeError{err}
		} else if !found {
			return nil, nil
		}
	}
	if parts == nil {
		return nil, nil
	}
	script, err := backtest.Join(ctx, s, records)
	if errors.Is(err, backtest.ErrApart) {
		return nil, nil
	}
	return script, err
}

// finish stores a record in place of its checkpoints.
func (w *Worker) finish(ctx context.Context, key string, record *backtest.Record) error {
	err := saveFrom(ctx, w.Store, key+recordSuffix, record)
	for _, suffix := range []string{stageSuffix, scriptSuffix} {
		if err == nil {
			err = w.Store.Delete(ctx, key+suffix)
		}
	}
	if err != nil {
		return unsaved{storeError{err}}
	}
	return nil
}
