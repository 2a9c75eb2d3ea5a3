package sweep

import (
	"cmp"
	"context"
	"math"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sync/semaphore"
)

// Budget is the memory that a worker's units may take together. A nil Budget has no limit.
type Budget struct {
	bytes  int64
	strict bool // it refuses a unit that it cannot hold, which otherwise runs alone
	free   *semaphore.Weighted
}

// NewBudget returns a budget of so many bytes. For 0 it is three quarters of the machine's or the container's memory,
// less what this process has taken; that one refuses nothing, since estimates err high.
func NewBudget(bytes int64) *Budget {
	if bytes > 0 {
		return newBudget(bytes, true)
	}
	total := uint64(math.MaxInt64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := limit(); err == nil && bytes > 0 {
			total = min(total, bytes)
		}
	}
	return newBudget(max(1, int64(total)/4*3-Taken()), false)
}

func newBudget(bytes int64, strict bool) *Budget {
	return &Budget{bytes, strict, semaphore.NewWeighted(bytes)}
}

// Taken returns the bytes that this process has taken so far, which are at their most while data are read.
func Taken() int64 {
	taken := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(taken)
	return int64(taken[0].Value.Uint64())
}

// Bytes returns the size of the budget.
func (b *Budget) Bytes() int64 { return b.bytes }

func (b *Budget) holds(bytes int64) bool { return b == nil || bytes <= b.bytes }

// need returns the bytes of the unit or, if the budget is too small for that, of one of its parts. The walk that
// joins those counts as one of them, since it fits only the chosen sets.
func (b *Budget) need(u *unit) int64 {
	if !b.holds(u.memory()) {
		if parts := u.parts(); parts != nil {
			return parts[0].memory()
		}
	}
	return u.memory()
}

func (b *Budget) refuses(u *unit) bool { return b != nil && b.strict && !b.holds(b.need(u)) }

// take waits for a unit's share, which is at most the whole budget.
func (b *Budget) take(ctx context.Context, u *unit) (release func(), err error) {
	const megabyte = 1e6
	if b == nil {
		return func() {}, nil
	}
	if b.refuses(u) {
		return nil, refuse("it needs about %.0f MB of memory, and the budget is %.0f MB; raise that with --memory",
			float64(b.need(u))/megabyte, float64(b.bytes)/megabyte)
	}
	bytes := min(u.memory(), b.bytes)
	if b.free.Acquire(ctx, bytes) != nil {
		return nil, context.Cause(ctx)
	}
	return func() { b.free.Release(bytes) }, nil
}

// memory estimates the unit's peak bytes, in the host and its plugins together. The counts of copies are set above
// the peaks of the built-in estimators, with checkpoints and with the garbage that waits for the collector.
func (u *unit) memory() int64 {
	const process, number = 50e6, 8
	const ofReturns, ofMoments, ofModel = 15, 3, 24
	assets, processes, sets := int64(u.Assets), int64(1), int64(1)
	if u.Selector != nil { // one that does not plan its sets tries about one for each candidate
		processes, sets = 2, int64(max(1, cmp.Or(u.Sets, u.Candidates)))
	}
	if u.Part != nil {
		sets = sets/int64(u.Part.Of) + 1
	}
	rows := int64(u.Calendar.End * (1 + len(u.Fields)))
	return process*processes + number*assets*(ofReturns*rows+ofMoments*assets+ofModel*sets*u.modelWidth())
}

// modelWidth guesses the numbers that a model has for each asset. An estimator that shows no sign of factors is
// taken to give a full covariance.
func (u *unit) modelWidth() int64 {
	const usual = 20
	factors, counted := u.Estimator.Options["factors"]
	if !counted && !u.Capabilities.Exposures && len(u.Capabilities.Series) == 0 {
		return int64(u.Assets)
	}
	return max(usual, wholeOf(factors), wholeOf(u.Estimator.Options["statistical"])+int64(u.Candidates))
}

// wholeOf returns 0 for an option that is no number. A unit that has been through JSON has no ints.
func wholeOf(option any) int64 {
	switch n := option.(type) {
	case int:
		return int64(n)
	case float64:
		return int64(n)
	default:
		return 0
	}
}
