package sweep

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/backtest"
)

// finished returns the records that a store holds, and the models that are left to do. Of those with the same
// unit, that is only the first.
func (s *Sweep) finished(
	ctx context.Context, store Store, progress Progress,
) (records []backtest.Record, pending []int, err error) {
	records = make([]backtest.Record, len(s.tasks))
	group := transfers()
	for i, task := range s.tasks {
		group.Go(func() error {
			var record backtest.Record
			found, err := loadInto(ctx, store, task.Unit+recordSuffix, &record)
			if found {
				records[i], records[i].Cached = record, true
				s.announce(i, progress)
			}
			return err
		})
	}
	err = group.Wait()
	seen := map[string]bool{}
	for i, task := range s.tasks {
		if records[i].Cached {
			continue
		}
		if records[i].Err = err; !seen[task.Unit] {
			seen[task.Unit], pending = true, append(pending, i)
		}
	}
	return records, pending, err
}

// announce tells of a model that needed no walk.
func (s *Sweep) announce(i int, progress Progress) {
	if rows := s.units[s.tasks[i].Unit].rows(); progress != nil {
		progress(s.tasks[i].Name, rows, rows)
	}
}

// copyToTwins gives each model that was not done the record of the one with the same unit.
func (s *Sweep) copyToTwins(records []backtest.Record, done []int, progress Progress) {
	for i, task := range s.tasks {
		at := slices.IndexFunc(done, func(j int) bool { return s.tasks[j].Unit == task.Unit })
		if at >= 0 && done[at] != i {
			records[i] = records[done[at]]
			s.announce(i, progress)
		}
	}
}

// transfers returns a group for many reads or writes of a store, which may be far away.
func transfers() *errgroup.Group {
	group := &errgroup.Group{}
	group.SetLimit(max(8, runtime.GOMAXPROCS(0)))
	return group
}
