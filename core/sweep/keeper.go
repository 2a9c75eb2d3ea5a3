package sweep

import (
	"cmp"
	"context"
	"time"

	"hyfa.dev/hyfa/core/backtest"
)

const (
	leastInterval = 2 * time.Second
	workPerSave   = 50 // keeps checkpoints to a few percent of a walk, however large they are
)

// keeper saves a walk's checkpoints, each in place of the last.
type keeper struct {
	save     func(*backtest.Stage) error
	interval time.Duration // 0 adapts
	due      time.Time
	pause    time.Time // zero is never
}

// keeper returns nil if no checkpoint could outlive the run.
func (w *Worker) keeper(ctx context.Context, key string, u *unit, limit time.Duration) backtest.Keeper {
	if w.fleeting() {
		return nil
	}
	k := &keeper{interval: w.Interval}
	k.save = func(stage *backtest.Stage) error {
		if err := w.unchanged(u); err != nil && w.local {
			return nil
		} else if err != nil {
			return err
		}
		if err := saveFrom(ctx, w.Store, key, stage); err != nil {
			return storeError{err}
		}
		return nil
	}
	if k.due = time.Now().Add(cmp.Or(k.interval, leastInterval)); limit > 0 {
		k.pause = time.Now().Add(limit)
	}
	return k
}

func (k *keeper) Due() bool { return !time.Now().Before(k.due) || k.pausing() }

func (k *keeper) pausing() bool { return !k.pause.IsZero() && !time.Now().Before(k.pause) }

func (k *keeper) Keep(stage *backtest.Stage) error {
	began := time.Now()
	if err := k.save(stage); err != nil {
		return err
	}
	if k.due = time.Now().Add(cmp.Or(k.interval, max(leastInterval, workPerSave*time.Since(began)))); k.pausing() {
		return backtest.ErrPaused
	}
	return nil
}
