package sweep

import (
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

// memory estimates the unit's peak bytes, in the host and its plugins together.
func (u *unit) memory() int64 {
	const process, number, factors = 40e6, 8, 20
	assets, sets := int64(u.Assets), int64(max(1, u.Sets, u.Candidates))
	if u.Part != nil {
		sets /= int64(u.Part.Of)
	}
	return process + number*assets*(4*int64(u.Calendar.End)+3*assets+8*sets*factors)
}
