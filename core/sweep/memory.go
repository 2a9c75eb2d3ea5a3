package sweep

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"
)

// Budget is the memory that a worker's units may take together. A nil Budget has no limit.
type Budget struct {
	bytes int64
	free  *semaphore.Weighted
}

// NewBudget returns a budget of so many bytes, or nil for 0.
func NewBudget(bytes int64) *Budget {
	if bytes <= 0 {
		return nil
	}
	return &Budget{bytes, semaphore.NewWeighted(bytes)}
}

func (b *Budget) holds(bytes int64) bool { return b == nil || bytes <= b.bytes }

// take waits for a unit's share. It refuses one that could never fit.
func (b *Budget) take(ctx context.Context, bytes int64) (release func(), err error) {
	const megabyte = 1e6
	switch {
	case b == nil:
		return func() {}, nil
	case !b.holds(bytes):
		return nil, refuse("it needs about %.0f MB of memory, and the budget is %.0f MB; raise that with --memory",
			float64(bytes)/megabyte, float64(b.bytes)/megabyte)
	case b.free.Acquire(ctx, bytes) != nil:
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
