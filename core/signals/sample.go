package signals

import (
	"cmp"
	"math"
	"slices"
)

// present returns a node that packs the points at which no argument is missing, for all their windows to share.
// Its column has a part for each argument, with those values, and then one that counts them up to each point.
func (g *graph) present(on *grid, args []*node) *node {
	commonFirst := slices.SortedStableFunc(slices.Values(args), func(a, b *node) int {
		return cmp.Compare(indicator(a.perAsset), indicator(b.perAsset))
	})
	all := commonFirst[0]
	for _, arg := range commonFirst[1:] {
		all = g.apply("both", on, missingInEither, all, arg)
	}
	return g.node("present", on, append(slices.Clone(args), all), func(n *node) { n.width, n.run = len(args)+1, pack })
}

func missingInEither(_ *worker, dst []float64, args [][]float64) {
	x, y := args[0][:len(dst)], args[1][:len(dst)]
	for i := range dst {
		dst[i] = x[i] + 0*y[i]
	}
}

func pack(w *worker, dst []float64, args [][]float64) {
	args, all := args[:len(args)-1], args[len(args)-1]
	points, counts, n := resize(&w.points, len(all)), dst[len(args)*len(all):][:len(all)], 0
	for i, x := range all {
		if points[n] = int32(i); !math.IsNaN(x) {
			n++
		}
		counts[i] = math.Float64frombits(uint64(n)) // which spares two conversions
	}
	for v, x := range args {
		packed := dst[v*len(all):][:n]
		if n > 0 && int(points[n-1]-points[0]) == n-1 { // there is no gap
			copy(packed, x[points[0]:])
			continue
		}
		for i, point := range points[:n] {
			packed[i] = x[point]
		}
	}
}

// sample is the values that [graph.present] has packed, and each window's place among them.
type sample struct {
	values     [][]float64 // by argument
	start, end []int32
}

func (s *sample) take(packed []float64, windows spans) {
	points := len(windows.within.periods)
	for s.values = s.values[:0]; len(packed) > points; packed = packed[points:] {
		s.values = append(s.values, packed[:points])
	}
	before := func(dst []int32, edges []int) {
		for i, point := range edges {
			if dst[i] = 0; point > 0 {
				dst[i] = int32(math.Float64bits(packed[point-1]))
			}
		}
	}
	before(resize(&s.start, len(windows.start)), windows.start)
	before(resize(&s.end, len(windows.end)), windows.end)
}

// runs yields the windows first, …, end−1 that all hold the last value of the first, their pivot. It leaves out
// empty windows.
//
// Accumulating from the pivot outwards gives each window as two parts, one on either side. So each value is visited
// at most twice whatever the window's length, nothing is ever subtracted, and a value that has left leaves no trace.
func (s *sample) runs(yield func(first, end int) bool) {
	starts, ends := s.start, s.end
	for first, end := 0, 0; first < len(starts); first = end {
		mid := ends[first]
		if end = first + 1; starts[first] == mid {
			continue
		}
		for end < len(starts) && starts[end] < mid {
			end++
		}
		if !yield(first, end) {
			return
		}
	}
}
