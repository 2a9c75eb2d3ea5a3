package signals

import "math"

// pointwise compiles a function whose value at a point depends on its arguments' there. Constants are folded.
func pointwise(run func(dst []float64, args [][]float64)) func(call) *node {
	return func(c call) *node {
		args, constants := make([]*node, len(c.Args)), [][]float64{}
		for i := range args {
			if args[i] = c.arg(i); args[i].constant != nil {
				constants = append(constants, []float64{*args[i].constant})
			}
		}
		if len(constants) == len(args) {
			value := []float64{0}
			run(value, constants)
			return c.number(value[0], c.on)
		}
		return c.apply(c.Op, c.on, func(_ *worker, dst []float64, args [][]float64) { run(dst, args) }, args...)
	}
}

// unary is pointwise for a function of one number. A missing argument or an infinite result is missing.
func unary(f func(x float64) float64) func(call) *node {
	return pointwise(func(dst []float64, args [][]float64) {
		for i, x := range args[0] {
			if dst[i] = nan; !math.IsNaN(x) {
				dst[i] = finite(f(x))
			}
		}
	})
}

// binaryOf is unary for two numbers. Further arguments are taken in from left to right.
func binaryOf(f func(x, y float64) float64) func(call) *node {
	return pointwise(func(dst []float64, args [][]float64) {
		left := args[0]
		for _, right := range args[1:] {
			for i, x := range left {
				if dst[i] = nan; !math.IsNaN(x) && !math.IsNaN(right[i]) {
					dst[i] = finite(f(x, right[i]))
				}
			}
			left = dst
		}
	})
}

func test(holds func(x, y float64) bool) func(call) *node {
	return binaryOf(func(x, y float64) float64 { return indicator(holds(x, y)) })
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Arithmetic is spelt out, since a call for each number would take most of its time.

func add(dst []float64, args [][]float64) {
	x, y := args[0][:len(dst)], args[1][:len(dst)]
	for i := range dst {
		dst[i] = finite(x[i] + y[i])
	}
}

func subtract(dst []float64, args [][]float64) {
	x, y := args[0][:len(dst)], args[1][:len(dst)]
	for i := range dst {
		dst[i] = finite(x[i] - y[i])
	}
}

func multiply(dst []float64, args [][]float64) {
	x, y := args[0][:len(dst)], args[1][:len(dst)]
	for i := range dst {
		dst[i] = finite(float64(x[i] * y[i])) // the conversion keeps it from being fused with the sum
	}
}

func divide(dst []float64, args [][]float64) {
	x, y := args[0][:len(dst)], args[1][:len(dst)]
	for i := range dst {
		dst[i] = finite(x[i] / y[i])
	}
}

func choose(dst []float64, args [][]float64) {
	yes, no := args[1][:len(dst)], args[2][:len(dst)]
	for i, condition := range args[0][:len(dst)] {
		switch {
		case math.IsNaN(condition):
			dst[i] = nan
		case condition != 0:
			dst[i] = yes[i]
		default:
			dst[i] = no[i]
		}
	}
}

func coalesce(dst []float64, args [][]float64) {
	copy(dst, args[0])
	for _, otherwise := range args[1:] {
		for i, x := range dst {
			if math.IsNaN(x) {
				dst[i] = otherwise[i]
			}
		}
	}
}

func isMissing(dst []float64, args [][]float64) {
	for i, x := range args[0] {
		dst[i] = indicator(math.IsNaN(x))
	}
}
