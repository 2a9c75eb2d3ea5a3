package page

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// Scale is the way in which numbers are spaced along an axis.
type Scale int

// The scales.
const (
	Linear      Scale = iota
	Logarithmic       // for positive numbers
	Root              // the signed square root, which keeps small differences visible beside large ones
)

func (s Scale) apply(x float64) float64 {
	switch s {
	case Logarithmic:
		return math.Log(x)
	case Root:
		return math.Copysign(math.Sqrt(math.Abs(x)), x)
	default:
		return x
	}
}

// percent is a place in a drawing, from the left or from the top.
type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p), 'f', 1, 64) + "%" }

type tick struct {
	At    percent
	Label string
}

// axis places numbers, with a margin beyond the outermost.
type axis struct {
	scale     Scale
	low, high float64 // after the scale is applied
	upward    bool
}

func newAxis(scale Scale, upward bool, series ...[]float64) axis {
	a := axis{scale: scale, upward: upward, low: math.Inf(1), high: math.Inf(-1)}
	for _, values := range series {
		for _, value := range values {
			if x := scale.apply(value); finite(x) {
				a.low, a.high = min(a.low, x), max(a.high, x)
			}
		}
	}
	if a.low > a.high {
		a.low, a.high = 0, 0
	}
	margin := 0.06 * (a.high - a.low)
	if margin <= 1e-9*math.Abs(a.high) { // all are the same
		margin = max(0.5, 0.01*math.Abs(a.high))
	}
	a.low, a.high = a.low-margin, a.high+margin
	return a
}

// at is not finite for a number that has no place.
func (a axis) at(x float64) percent {
	share := (a.scale.apply(x) - a.low) / (a.high - a.low)
	if a.upward {
		share = 1 - share
	}
	return percent(100 * share)
}

// ticks returns at most about the given number of round values.
func (a axis) ticks(most int) (ticks []tick) {
	apart := 100 / percent(most+2)
	for _, value := range a.roundValues(most) {
		at := a.at(value)
		crowded := slices.ContainsFunc(ticks, func(t tick) bool { return max(t.At-at, at-t.At) < apart })
		if at >= 0 && at <= 100 && !crowded {
			ticks = append(ticks, tick{at, tickLabel(value)})
		}
	}
	return ticks
}

// roundValues returns candidates for ticks, the roundest first.
func (a axis) roundValues(most int) (values []float64) {
	if a.scale == Linear {
		least := (a.high - a.low) / float64(most)
		step := math.Pow(10, math.Floor(math.Log10(least)))
		for _, multiple := range []float64{1, 2, 5, 10} {
			if multiple*step >= least {
				step *= multiple
				break
			}
		}
		for i := range most + 1 {
			values = append(values, (math.Ceil(a.low/step)+float64(i))*step)
		}
		return values
	}
	values = []float64{0}
	for _, multiple := range []float64{1, 2, 5, 3, 1.5, 7, 1.2, 8, 4, 9, 1.1} {
		for power := 12; power >= -9; power-- {
			values = append(values, multiple*math.Pow10(power), -multiple*math.Pow10(power))
		}
	}
	return values
}

func tickLabel(value float64) string {
	size, suffix := math.Abs(value), ""
	if size >= 1e4 && size < 1e6 {
		size, suffix = size/1e3, "k"
	} else if size >= 1e6 && size < 1e9 {
		size, suffix = size/1e6, "M"
	}
	label := strconv.FormatFloat(size, 'g', 5, 64) + suffix
	if value < 0 {
		return "−" + label
	}
	return label
}

// dateTicks marks the starts of the shortest unit of time that needs no more than the given number.
// Dates are evenly spaced, so that closed markets leave no holes.
func dateTicks(dates []time.Time, most int) []tick {
	const timeOfDay = "15:04"
	hours := func(t time.Time) int { return int(t.Unix() / 3600) }
	months := func(t time.Time) int { return 12*t.Year() + int(t.Month()) - 1 }
	var ticks []tick
	for _, unit := range []struct {
		count   func(time.Time) int
		lengths []int
		layout  string
	}{
		{hours, []int{1, 3, 6}, timeOfDay},
		{hours, []int{24, 48, 168, 336}, "2 Jan"},
		{months, []int{1, 2, 3, 6}, "Jan 2006"},
		{months, []int{12, 24, 60, 120, 240, 600, 1200}, "2006"},
	} {
		for _, length := range unit.lengths {
			if unit.layout == timeOfDay && hours(dates[len(dates)-1])-hours(dates[0]) >= 24 {
				break
			}
			ticks = nil
			for t := 1; t < len(dates) && len(ticks) <= most; t++ {
				if unit.count(dates[t])/length != unit.count(dates[t-1])/length {
					ticks = append(ticks, tick{placeOf(t, len(dates)), dates[t].Format(unit.layout)})
				}
			}
			if len(ticks) <= most {
				return ticks
			}
		}
	}
	return ticks
}

func placeOf(period, periods int) percent { return 100 * percent(period) / percent(max(periods-1, 1)) }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
