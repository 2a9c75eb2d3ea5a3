package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/backtest"
)

// cpusToSplit is about where one model's threads stop gaining. With fewer, its parts' processes only add work.
const cpusToSplit = 8

// Progress is told of each period that a model or a part has walked, possibly from several goroutines at once.
type Progress func(name string, done, total int)

func (p Progress) of(name string) func(done, total int) {
	if p == nil {
		return nil
	}
	return func(done, total int) { p(name, done, total) }
}

// Run does what the worker's store lacks on so many CPUs, and returns each model's record. It sets the worker's
// CPUs, and its Store if that is nil. A model that fails does not stop the others. A store that fails does,
// and Run returns its error.
func (s *Sweep) Run(ctx context.Context, w *Worker, cpus int, progress Progress) ([]backtest.Record, error) {
	if w.Store == nil {
		w.Store = &memoryStore{}
	}
	w.CPUs, w.local, w.shelf.pieces = cpus, true, s.pieces
	records, pending, err := s.finished(ctx, w.Store, progress)
	if err != nil {
		return records, err
	}

	stoppable, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	run := local{Sweep: s, worker: w, stop: stop, progress: progress}
	run.group.SetLimit(cpus)
	var joins []func() error
	for _, i := range s.longestFirst(pending) {
		if task := s.tasks[i]; run.worthSplitting(stoppable, task, cpus >= cpusToSplit*len(pending)) {
			joins = append(joins, run.startParts(stoppable, task, &records[i]))
		} else {
			run.group.Go(func() error {
				records[i] = run.do(stoppable, task.Unit, task.Name)
				return nil
			})
		}
	}
	for _, join := range joins {
		run.group.Go(join)
	}
	_ = run.group.Wait() // each record holds its own error
	s.copyToTwins(records, pending, progress)
	if ctx.Err() != nil {
		return records, nil
	}
	return records, context.Cause(stoppable)
}

// longestFirst starts selectors early, so that no CPU idles at the end.
func (s *Sweep) longestFirst(tasks []int) []int {
	plain := func(i int) int {
		if s.units[s.tasks[i].Unit].Selector == nil {
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(tasks), func(a, b int) int { return plain(a) - plain(b) })
}

// local is a sweep under way on this machine.
type local struct {
	*Sweep
	worker   *Worker
	group    errgroup.Group
	stop     context.CancelCauseFunc
	progress Progress
}

// worthSplitting goes on in the way that has come further. For a new search, it weighs that the chosen sets of a
// split one are fitted twice.
func (l *local) worthSplitting(ctx context.Context, task Task, spareCPUs bool) bool {
	if len(task.Parts) == 0 {
		return false
	}
	if !l.worker.Memory.holds(l.units[task.Unit].memory()) {
		return true
	}
	whole, parts, _ := l.shares(ctx, l.worker.Store, task) // the units will meet the store's error
	return parts > whole || parts == whole && spareCPUs
}

func (l *local) do(ctx context.Context, key, name string) backtest.Record {
	record := l.worker.do(ctx, key, l.units[key], 0, l.progress.of(name))
	if failure, stores := errors.AsType[storeError](record.Err); stores {
		l.stop(failure) // and never an unsaved, by which the units that it stops would pass for whole
		if _, whole := errors.AsType[unsaved](record.Err); whole {
			record.Err = nil
		} else {
			record.Err = context.Cause(ctx)
		}
	}
	return record
}

// startParts returns what waits for a search's parts, and then does its own unit.
func (l *local) startParts(ctx context.Context, task Task, record *backtest.Record) (join func() error) {
	var parts sync.WaitGroup
	search, fail := context.WithCancelCause(ctx)
	for i, key := range task.Parts {
		parts.Add(1)
		l.group.Go(func() error {
			defer parts.Done()
			_, done, err := load(search, l.worker.Store, key+recordSuffix)
			if !done && err == nil {
				err = l.do(search, key, fmt.Sprintf("%s, part %d of %d", task.Name, i+1, len(task.Parts))).Err
			}
			if err != nil {
				fail(err)
			}
			return nil
		})
	}
	return func() error {
		defer fail(nil)
		parts.Wait()
		*record = l.do(search, task.Unit, task.Name)
		return nil
	}
}
