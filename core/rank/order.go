// Package rank orders a cross-section of assets, for rank correlations and quantile sorts.
//
// Sorting is done once. All that follows takes linear time, also on a subset of the assets.
// Equal values share their places, so no result depends on the order in which the assets are listed.
package rank

import (
	"math"
	"slices"
)

// Order is the ranking of the assets that have a value. The zero value is ready for [Order.Sort] or [Order.Restrict],
// which reuse its memory. Any number of goroutines may read it.
type Order struct {
	ascending []int32 // the assets that have a value
	places    []place // by asset
}

// place is the run of positions from, …, to−1 that an asset shares with its equals. It is zero without a value.
type place struct{ from, to int32 }

// has is 1 for an asset with a value, and otherwise 0. Arithmetic on it spares branches that cannot be predicted.
func (p place) has() int32 { return int32(uint32(-p.to) >> 31) }

// Len returns the number of assets that have a value.
func (o *Order) Len() int { return len(o.ascending) }

// Has reports whether an asset has a value.
func (o *Order) Has(asset int) bool { return o.places[asset].to > 0 }

// Varies reports whether any two values differ.
func (o *Order) Varies() bool { return o.Len() > 0 && int(o.places[o.ascending[0]].to) < o.Len() }

// Rank returns an asset's rank from 1, which equal values average, or NaN if it has no value.
func (o *Order) Rank(asset int) float64 {
	if p := o.places[asset]; p.to > 0 {
		return float64(p.from+p.to+1) / 2
	}
	return math.NaN()
}

// Scores sets dst to the ranks, scaled to mean 0 and sample variance 1. An asset without a value gets 0.
func (o *Order) Scores(dst []float64) {
	n, squares := int32(o.Len()), int64(0)
	for asset, p := range o.places {
		x := int64((p.from + p.to - n) * p.has())
		dst[asset], squares = float64(x), squares+x*x
	}
	scale := math.Sqrt(float64(max(n-1, 0)) / float64(max(squares, 1)))
	for asset := range dst {
		dst[asset] *= scale
	}
}

// AppendSorted appends the values that o was sorted by, in ascending order and without NaN.
func (o *Order) AppendSorted(dst, values []float64) []float64 {
	for _, asset := range o.ascending {
		dst = append(dst, values[asset])
	}
	return dst
}

// Restrict makes o the ranking that another gives to the assets to keep.
func (o *Order) Restrict(whole *Order, keep []bool) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	before, kept := resize(&s.counts[0], whole.Len()+1), int32(0)
	ascending := resize(&o.ascending, whole.Len())
	for position, asset := range whole.ascending {
		before[position], ascending[kept] = kept, asset
		if keep[asset] {
			kept++
		}
	}
	before[whole.Len()], o.ascending = kept, ascending[:kept]
	places := resize(&o.places, len(whole.places))
	for asset, p := range whole.places {
		if !keep[asset] {
			p = place{}
		}
		places[asset] = place{before[p.from], before[p.to]}
	}
}

// resize gives a slice a length, with whatever it held.
func resize[T any](s *[]T, length int) []T {
	*s = slices.Grow((*s)[:0], length)[:length]
	return *s
}
