package sweep

import (
	"cmp"
	"context"
	"encoding/json"

	"hyfa.dev/hyfa/core/backtest"
)

// Cluster has workers elsewhere, which share its store.
type Cluster interface {
	Store
	// Run has the workers advance each task's parts, and then its unit, to their ends. It returns each task's
	// failure, or else why it could not wait for them all.
	Run(ctx context.Context, tasks []Task, progress func(name string, done, total int)) (failures []error, err error)
}

// RunOn has a cluster do what its store lacks, and returns each model's record. Its error is the cluster's own.
func (s *Sweep) RunOn(ctx context.Context, cluster Cluster, progress Progress) ([]backtest.Record, error) {
	records, pending, err := s.finished(ctx, cluster, progress)
	if err != nil || len(pending) == 0 {
		return records, err
	}
	var tasks []Task
	var units []string
	for _, i := range pending {
		tasks, units = append(tasks, s.tasks[i]), append(append(units, s.tasks[i].Parts...), s.tasks[i].Unit)
	}
	var failures []error
	if err = s.upload(ctx, cluster, units); err == nil {
		failures, err = cluster.Run(ctx, tasks, progress)
	}
	err = cmp.Or(context.Cause(ctx), err)

	group := transfers()
	for at, i := range pending {
		failure := err
		if at < len(failures) {
			failure = cmp.Or(failures[at], err)
		}
		group.Go(func() error {
			records[i] = collect(context.WithoutCancel(ctx), cluster, s.tasks[i].Unit, failure)
			return nil
		})
	}
	_ = group.Wait() // each record holds its own error
	s.copyToTwins(records, pending, progress)
	return records, err
}

// upload sends even what the store may have, which mends any damage.
func (s *Sweep) upload(ctx context.Context, store Store, units []string) error {
	for _, key := range s.dataOf(units) { // one at a time, as each is a copy of a large table
		if err := saveFrom(ctx, store, key+dataSuffix, s.pieces[key]); err != nil {
			return err
		}
	}
	group := transfers()
	for _, key := range units {
		group.Go(func() error {
			encoded, err := json.Marshal(s.units[key])
			if err != nil {
				return err
			}
			return save(ctx, store, key+unitSuffix, encoded)
		})
	}
	return group.Wait()
}

// collect returns a unit's whole record if there is one, and otherwise what finished before its failure.
func collect(ctx context.Context, store Store, key string, failure error) (record backtest.Record) {
	found, err := loadInto(ctx, store, key+recordSuffix, &record)
	if found {
		return record
	}
	if failure != nil {
		_, _ = loadInto(ctx, store, key+failureSuffix, &record) // there may be none
	}
	record.Err = cmp.Or(failure, err, error(missing("the model's record")))
	return record
}
