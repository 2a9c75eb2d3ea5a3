package signals

import (
	"errors"
	"fmt"
	"math"
)

// sample is the points at which no argument of a rolling function is missing, and each window's place among them.
type sample struct {
	points     []int32
	start, end []int32

	before []int32   // for each point, how many of the sample precede it
	total  []float64 // of the arguments
}

func (s *sample) take(args [][]float64, windows spans) {
	total := args[0]
	for _, x := range args[1:] {
		sum := resize(&s.total, len(x))
		for i, so := range total[:len(x)] {
			sum[i] = so + 0*x[i]
		}
		total = sum
	}
	points, before, n := resize(&s.points, len(total)), resize(&s.before, len(total)+1), int32(0)
	for i, x := range total {
		points[n], before[i] = int32(i), n
		if !math.IsNaN(x) {
			n++
		}
	}
	s.points, before[len(total)] = points[:n], n
	start, end := resize(&s.start, len(windows.start)), resize(&s.end, len(windows.start))
	for i := range start {
		start[i], end[i] = before[windows.start[i]], before[windows.end[i]]
	}
}

// runs yields the windows first, …, end−1 that all hold the last value of the first, their pivot. It leaves out
// empty windows.
//
// Accumulating from the pivot outwards gives each window as two parts, one on either side. So each value is visited
// at most twice whatever the window's length, nothing is ever subtracted, and a value that has left leaves no trace.
func (s *sample) runs(yield func(first, end int) bool) {
	for first, end := 0, 0; first < len(s.start); first = end {
		if end = first + 1; s.start[first] == s.end[first] {
			continue
		}
		for end < len(s.start) && s.start[end] < s.end[first] {
			end++
		}
		if !yield(first, end) {
			return
		}
	}
}

// ofSample compiles a rolling function of one argument. Windows with too few values are missing.
func ofSample(run func(w *worker, dst, x []float64)) func(call) *node {
	return rolling(func(c call, s spans, args []*node) *node {
		return c.apply(fmt.Sprint(c.Op, s.name, s.least), c.on, func(w *worker, dst []float64, args [][]float64) {
			w.sample.take(args, s)
			run(w, dst, args[0])
			for i := range dst {
				if int(w.sample.end[i]-w.sample.start[i]) < s.least {
					dst[i] = nan
				}
			}
		}, args...)
	})
}

// fold compiles a rolling function that combines values in any grouping. With scan, each of a run of values becomes
// the combination of those up to it.
func fold(scan func(values []float64)) func(call) *node {
	return ofSample(func(w *worker, dst, x []float64) {
		s := &w.sample
		for first, end := range s.runs {
			from, mid, to := s.start[first], s.end[first], s.end[end-1]
			values := resize(&w.scratch, int(to-from))
			older, newer := values[:mid-from], values[mid-from:]
			for i, point := range s.points[from:mid] {
				older[len(older)-1-i] = x[point]
			}
			for i, point := range s.points[mid:to] {
				newer[i] = x[point]
			}
			scan(older)
			scan(newer)
			for i := first; i < end; i++ {
				if dst[i] = older[mid-1-s.start[i]]; s.end[i] > mid {
					both := append(w.pair[:0], dst[i], newer[s.end[i]-mid-1])
					scan(both)
					dst[i] = both[1]
				}
				dst[i] = finite(dst[i])
			}
		}
	})
}

func scanHighest(values []float64) {
	so := math.Inf(-1)
	for i, x := range values {
		so = max(so, x)
		values[i] = so
	}
}

func scanLowest(values []float64) {
	so := math.Inf(1)
	for i, x := range values {
		so = min(so, x)
		values[i] = so
	}
}

func scanCompound(returns []float64) {
	wealth := 1.0
	for i, r := range returns {
		wealth *= 1 + r
		returns[i] = wealth - 1
	}
}

func latest(w *worker, dst, x []float64) {
	for i, end := range w.sample.end {
		if end > 0 {
			dst[i] = x[w.sample.points[end-1]]
		}
	}
}

// streak counts the values at the window's end that are true, back to one that is false or missing.
func streak(c call, s spans, args []*node) *node {
	return c.apply(c.Op+s.name, c.on, func(_ *worker, dst []float64, args [][]float64) {
		x, next, run := args[0], 0, 0
		for i, end := range s.end {
			for ; next < end; next++ {
				if run++; x[next] == 0 || math.IsNaN(x[next]) {
					run = 0
				}
			}
			if dst[i] = float64(min(run, end-s.start[i])); math.IsNaN(x[end-1]) {
				dst[i] = nan
			}
		}
	}, args...)
}

// running compiles a function of all of its argument's past.
func running(c call, name string, run func(dst, x []float64)) *node {
	return c.byDate(c.place, func(p place) *node {
		return c.sample(c.apply(name, c.dense, func(_ *worker, dst []float64, args [][]float64) { run(dst, args[0]) },
			c.compile(c.Args[0], p.at(c.dense))), p.on)
	})
}

// cumulative is what 1 has grown to since the first return. It stands still through gaps.
func cumulative(c call) *node {
	return running(c, c.Op, func(dst, returns []float64) {
		wealth, shown := 1.0, nan
		for t, r := range returns {
			if !math.IsNaN(r) {
				wealth *= 1 + r
				shown = finite(wealth)
			}
			dst[t] = shown
		}
	})
}

// ewma weighs the values that are present by their age in periods.
func ewma(c call) *node {
	halfLife, err := c.constant(c.Args[1], c.place, "the half-life")
	if err == nil && !(halfLife > 0) {
		err = errors.New("the half-life must be above 0")
	}
	if err != nil {
		return c.fail(err)
	}
	decay := math.Exp2(-1 / halfLife)
	return running(c, fmt.Sprint(c.Op, halfLife), func(dst, values []float64) {
		mean, weight := nan, 0.0
		for t, x := range values {
			switch weight *= decay; {
			case math.IsNaN(x):
			case weight == 0:
				mean, weight = x, 1
			default:
				weight++
				mean += (x - mean) / weight
			}
			dst[t] = finite(mean)
		}
	})
}

// resize gives a buffer a length, and returns it. Its content is left to chance.
func resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n, 2*n)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}
