package screen

import (
	"math"
	"sort"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
)

// Known returns the rows first, …, end−1 of the given assets, as they stood screened at the close of the last.
// A return that covers several periods is missing.
func (t *Tape) Known(panel *data.Panel, first, end int, assets []int) kernel.Matrix {
	known, places := kernel.NewMatrix(end-first, len(assets)), make([]int, len(panel.Assets))
	known.Gather(panel.Returns.Slice(first, end), assets)
	for i, asset := range assets {
		places[asset] = i + 1
	}
	// No period is amended before its own close.
	since := sort.Search(len(t.Amendments), func(i int) bool { return t.Amendments[i].Known >= first })
	for _, a := range t.Amendments[since:] {
		if a.Known >= end {
			break
		}
		if a.Span > 1 {
			a.Return = math.NaN()
		}
		if place := places[a.Asset]; place > 0 && a.Period >= first {
			known.Set(a.Period-first, place-1, a.Return)
		}
	}
	return known
}
