package rank

import (
	"math"
	"slices"
	"sync"

	"hyfa.dev/hyfa/core/kernel"
)

// Work is what ranking costs for each asset, in the multiply-adds by which an engine shares out work.
const Work = 200

type scratch struct {
	sorter kernel.Sorter
	counts [2][]int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Sort makes o the ranking of the assets by their values. NaN is no value.
func (o *Order) Sort(values []float64) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	order, sorted := s.sorter.Sort(values)
	ascending, places := resize(&o.ascending, len(order)), resize(&o.places, len(values))
	clear(places)
	froms, from, last := resize(&s.counts[0], len(order)), int32(0), math.NaN()
	for i, value := range sorted {
		from = max(from, int32(i)*one(value != last))
		froms[i], last = from, value
	}
	to := int32(len(order))
	for i, asset := range slices.Backward(order) {
		ascending[i], places[asset] = asset, place{froms[i], to}
		to += (int32(i) - to) * one(froms[i] == int32(i))
	}
}

// one compiles to no branch, which matters where ties come at random.
func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
