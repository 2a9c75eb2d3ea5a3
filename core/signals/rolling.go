package signals

import (
	"errors"
	"fmt"
	"math"
)

// ofSample compiles a rolling function of one argument. Windows with too few values are missing.
func ofSample(run func(w *worker, dst []float64)) func(call) *node {
	return rolling(func(c call, s spans, args []*node) *node {
		return c.apply(fmt.Sprint(c.Op, s.name, s.least), c.on, func(w *worker, dst []float64, args [][]float64) {
			w.sample.take(args[0], s)
			run(w, dst)
			start, end, least := w.sample.start[:len(dst)], w.sample.end[:len(dst)], int32(s.least)
			for i := range dst {
				if end[i]-start[i] < least {
					dst[i] = nan
				}
			}
		}, c.present(s.within, args))
	})
}

// folding is a rolling function that combines values in any grouping.
type folding struct {
	neutral float64
	scan    func(values []float64)       // makes each value the combination of those up to it
	join    func(older, newer []float64) // combines the two parts of each window, into the first
}

var (
	highest = folding{math.Inf(-1), func(values []float64) {
		so := math.Inf(-1)
		for i, x := range values {
			so = max(so, x)
			values[i] = so
		}
	}, func(older, newer []float64) {
		for i, x := range newer {
			older[i] = max(older[i], x)
		}
	}}
	lowest = folding{math.Inf(1), func(values []float64) {
		so := math.Inf(1)
		for i, x := range values {
			so = min(so, x)
			values[i] = so
		}
	}, func(older, newer []float64) {
		for i, x := range newer {
			older[i] = min(older[i], x)
		}
	}}
	compound = folding{0, growWealth, joinWealth}
)

func growWealth(returns []float64) {
	wealth := 1.0
	for i, r := range returns {
		wealth *= 1 + r
		returns[i] = wealth
	}
}

func joinWealth(older, newer []float64) {
	for i, wealth := range newer {
		older[i] = finite(older[i]*wealth - 1)
	}
}

func (f folding) run(w *worker, dst []float64) {
	s, newerParts := &w.sample, resize(&w.newerParts, len(dst))
	for first, end := range s.runs {
		x, starts, ends := s.values[0], s.start[first:end], s.end[first:end]
		from, mid, to := starts[0], ends[0], ends[len(ends)-1]
		values := resize(&w.scratch, int(to-from)+1)
		older, newer := values[:mid-from], values[mid-from:]
		for i, value := range x[from:mid] {
			older[len(older)-1-i] = value
		}
		newer[0] = f.neutral
		copy(newer[1:], x[mid:to])
		f.scan(older)
		f.scan(newer)
		for i, start := range starts {
			dst[first+i], newerParts[first+i] = older[mid-1-start], newer[ends[i]-mid]
		}
	}
	f.join(dst, newerParts)
}

func latest(w *worker, dst []float64) {
	for i, end := range w.sample.end {
		if end > 0 {
			dst[i] = w.sample.values[0][end-1]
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
