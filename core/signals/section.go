package signals

import (
	"math"
	"sort"

	"hyfa.dev/hyfa/core/data"
)

// mean is exact if the values are all the same. Weights may be nil.
func (g group) mean(x, weights []float64) float64 {
	if len(g.sample) == 0 {
		return nan
	}
	shift, sum, total := x[g.sample[0]], 0.0, 0.0
	for _, asset := range g.sample {
		weight := 1.0
		if weights != nil {
			weight = weights[asset]
		}
		sum, total = sum+weight*(x[asset]-shift), total+weight
	}
	return finite(shift + sum/total)
}

func (g group) centre(x []float64) {
	mean := g.mean(x, nil)
	for _, asset := range g.assets {
		x[asset] -= mean
	}
}

func (g group) dot(x, y []float64) (sum float64) {
	for _, asset := range g.sample {
		sum += x[asset] * y[asset]
	}
	return sum
}

func crossMean(s *section) {
	var weights []float64
	if len(s.columns) > 1 {
		weights = s.columns[1]
	}
	for _, g := range s.groups {
		mean := g.mean(s.columns[0], weights)
		for _, asset := range g.assets {
			s.dst[asset] = mean
		}
	}
}

func zscore(s *section) {
	x := s.columns[0]
	for _, g := range s.groups {
		g.centre(x)
		deviation := finite(math.Sqrt(g.dot(x, x) / float64(len(g.sample)-1)))
		for _, asset := range g.assets {
			s.dst[asset] = finite(x[asset] / deviation)
		}
	}
}

// neutralize leaves the residuals of a regression on each group's constant and the other columns, by modified
// Gram-Schmidt. A column that adds nothing is passed over.
func neutralize(s *section) {
	dot := func(x, y []float64) (sum float64) {
		for _, g := range s.groups {
			sum += g.dot(x, y)
		}
		return sum
	}
	squares := resize(&s.scratch, len(s.columns))
	for i, x := range s.columns {
		for _, g := range s.groups {
			g.centre(x)
		}
		squares[i] = dot(x, x)
	}
	for i := len(s.columns) - 1; i > 0; i-- {
		x := s.columns[i]
		left := dot(x, x)
		for _, y := range s.columns[:i] {
			slope := 0.0
			if left > negligible*squares[i] {
				slope = dot(x, y) / left
			}
			for asset := range y {
				y[asset] -= slope * x[asset]
			}
		}
	}
	for _, g := range s.groups {
		for _, asset := range g.assets {
			s.dst[asset] = finite(s.columns[0][asset])
		}
	}
}

// byOrder makes a function across assets of one that is given each group, and its sample's values in order.
func byOrder(run func(s *section, g group, sorted []float64)) func(*section) {
	return func(s *section) {
		for _, g := range s.groups {
			values := resize(&s.scratch, len(g.sample))
			for i, asset := range g.sample {
				values[i] = s.columns[0][asset]
			}
			if len(values) > 0 {
				s.order.Sort(values)
				s.sorted = s.order.AppendSorted(s.sorted[:0], values)
				run(s, g, s.sorted)
			}
		}
	}
}

func crossMedian(s *section, g group, sorted []float64) {
	median := quantile(sorted, 0.5)
	for _, asset := range g.assets {
		s.dst[asset] = median
	}
}

// shareBelow is the share of the sample below a value, with half of those that equal it.
func shareBelow(s *section, g group, sorted []float64) {
	for i, asset := range g.sample {
		s.dst[asset] = (s.order.Rank(i) - 0.5) / float64(len(sorted))
	}
	for _, asset := range g.assets {
		if x := s.columns[0][asset]; math.IsNaN(s.dst[asset]) && !math.IsNaN(x) { // it is no member
			notAbove := sort.Search(len(sorted), func(i int) bool { return sorted[i] > x })
			s.dst[asset] = float64(sort.SearchFloat64s(sorted, x)+notAbove) / 2 / float64(len(sorted))
		}
	}
}

func trim(s *section, g group, sorted []float64) {
	var low, high float64
	if len(s.columns) > 1 {
		low, high = quantile(sorted, s.columns[1][0]), quantile(sorted, 1-s.columns[1][0])
	} else {
		centre, reach := data.TrimRange(sorted)
		low, high = centre-reach, centre+reach
	}
	for _, asset := range g.assets {
		s.dst[asset] = max(low, min(s.columns[0][asset], high))
	}
}

// quantile interpolates between neighbours.
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return finite(below + part*(above-below))
}
