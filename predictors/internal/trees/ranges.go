package trees

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	leastAssets = 50 // on a date whose range means something
	datesPerOdd = 10 // dates for each one whose range may fall short
)

// interval is a closed range of values.
type interval struct{ low, high float64 }

func (r interval) clamp(v float64) float64 { return min(max(v, r.low), r.high) }

// narrowToCommon sets each feature's interval to the values that nearly every date spans, if there are any.
//
// Only these are split. Trimming piles up a date's outliers on one value, and standardising moves that pile, or the 1s
// of a dummy, a little from date to date. A split out there picks dates, not assets, and learns one month's luck.
func narrowToCommon(common []interval, e *kernel.Engine, o observations) {
	byDate := make([][]interval, len(o.dates))
	e.Parallel(len(o.x)*len(common)*8, len(o.dates), func(k int) {
		if len(o.dates[k]) >= leastAssets {
			byDate[k] = rangesOf(o.dates[k])
		}
	})
	for j := range common {
		var lows, highs []float64
		for _, ranges := range byDate {
			if ranges != nil && ranges[j].low < ranges[j].high {
				lows, highs = append(lows, ranges[j].low), append(highs, ranges[j].high)
			}
		}
		slices.Sort(lows)
		slices.Sort(highs)
		if odd, last := len(lows)/datesPerOdd, len(lows)-1; last > 0 && lows[last-odd] < highs[odd] {
			common[j] = interval{lows[last-odd], highs[odd]}
		}
	}
}

func rangesOf(x [][]float64) []interval {
	ranges := slices.Repeat([]interval{{math.Inf(1), math.Inf(-1)}}, len(x[0]))
	for _, row := range x {
		for j, v := range row[:len(ranges)] {
			// A new extreme is rare, so these branches cost less than min and max.
			if v < ranges[j].low {
				ranges[j].low = v
			}
			if v > ranges[j].high {
				ranges[j].high = v
			}
		}
	}
	return ranges
}
