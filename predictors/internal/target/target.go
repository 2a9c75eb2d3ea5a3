// Package target turns a window's returns into what a predictor learns, and its forecasts back into returns.
package target

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// The targets. All but Raw have mean 0 and variance 1 on each date, so the market's move is not learnt, and a wild
// month weighs no more than a calm one. A single series has nothing to compare on a date, so its window counts as one.
const (
	Raw     = "raw"     // the returns as they are
	Trimmed = "trimmed" // each date's returns, with the lowest and highest 1% pulled in
	Rank    = "rank"    // each date's ranks, which equal returns share
)

// assetsPerTrimmed is how many assets there are for each one that is pulled in at either end.
const assetsPerTrimmed = 100

// Options is embedded in a predictor. The zero value is Raw.
type Options struct {
	Target string `option:"target" choices:"raw,trimmed,rank" help:"what is learnt of each date's returns"`
}

// Units is the line that takes a target to returns.
type Units struct{ Mean, Scale float64 }

// Restore turns forecasts of the target into forecasts of returns, in place, and returns them.
func (u Units) Restore(forecasts []float64) []float64 {
	for i, f := range forecasts {
		forecasts[i] = u.Mean + u.Scale*f
	}
	return forecasts
}

// Apply returns a window like the given one, but with the target in place of the returns, and NaN where they are.
// The units are the least-squares line of the returns on the target. The given window is not changed.
func (o Options) Apply(window []risk.CrossSection) ([]risk.CrossSection, Units) {
	if o.Target == Raw || o.Target == "" {
		return window, Units{Scale: 1}
	}
	var returns []float64
	for _, s := range window {
		returns = append(returns, s.Returns...)
	}
	learnt := slices.Clone(returns)
	var count, sum, cross, squares float64
	var sorter kernel.Sorter
	from := 0
	for _, to := range groupEnds(window) {
		given, values := returns[from:to], learnt[from:to]
		order, _ := sorter.Sort(given)
		if o.Target == Rank {
			rank(values, given, order)
		} else {
			trim(values, order)
		}
		standardize(values, order)
		for _, i := range order {
			count, sum = count+1, sum+given[i]
			cross, squares = cross+values[i]*given[i], squares+values[i]*values[i]
		}
		from = to
	}
	window = slices.Clone(window)
	for k, s := range window {
		if n := len(s.Returns); n > 0 {
			window[k].Returns, learnt = learnt[:n:n], learnt[n:]
		}
	}
	return window, Units{Mean: sum / max(count, 1), Scale: cross / max(squares, 1)}
}

// groupEnds returns where each group of returns that are compared ends, with the dates laid end to end. A group is a
// date, unless most returns are alone on theirs.
func groupEnds(window []risk.CrossSection) (ends []int) {
	end, known, alone := 0, 0, 0
	for _, s := range window {
		n := Known(s)
		if n == 1 {
			alone++
		}
		end, known = end+len(s.Returns), known+n
		ends = append(ends, end)
	}
	if 2*alone > known {
		return []int{end}
	}
	return ends
}

// Known returns the number of returns in the cross-sections.
func Known(sections ...risk.CrossSection) (count int) {
	for _, s := range sections {
		for _, r := range s.Returns {
			if !math.IsNaN(r) {
				count++
			}
		}
	}
	return count
}

func rank(dst, values []float64, order []int32) {
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && values[order[to]] == values[order[from]] {
			to++
		}
		for _, i := range order[from:to] {
			dst[i] = float64(from + to)
		}
	}
}

func trim(values []float64, order []int32) {
	tail, last := len(order)/assetsPerTrimmed, len(order)-1
	for k := range tail {
		values[order[k]], values[order[last-k]] = values[order[tail]], values[order[last-tail]]
	}
}

// standardize gives ascending values mean 0 and variance 1, or makes them 0 if they are all equal.
func standardize(values []float64, order []int32) {
	n, sum, squares := float64(len(order)), 0.0, 0.0
	for _, i := range order {
		sum += values[i]
	}
	mean := sum / n
	for _, i := range order {
		squares += (values[i] - mean) * (values[i] - mean)
	}
	scale := 0.0
	if squares > 0 && values[order[0]] != values[order[len(order)-1]] {
		scale = math.Sqrt(n / squares)
	}
	for _, i := range order {
		values[i] = (values[i] - mean) * scale
	}
}
