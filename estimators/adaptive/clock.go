package adaptive

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// clock lists the past dates on which forecasts are rehearsed, and last the present, on which one is made.
type clock struct {
	ends    []int     // on each, the number of periods that are known
	horizon int       // the periods that a forecast is for
	days    []float64 // each period's date
}

// newClock takes the time since the last fit for how long this one will be used.
func newClock(dates []time.Time, sinceLastFit int) clock {
	const shortest, longest, mostRehearsals, leastKnown = 5, 20, 100, 40
	n := len(dates)
	if sinceLastFit >= n {
		sinceLastFit = 0
	}
	c := clock{horizon: min(max(sinceLastFit, shortest), longest, max(1, n/25))}
	for end := n; end >= min(leastKnown, n/3); end -= max(c.horizon, n/mostRehearsals) {
		c.ends = append(c.ends, end)
	}
	slices.Reverse(c.ends)
	for _, date := range dates {
		c.days = append(c.days, date.Sub(dates[0]).Hours()/24)
	}
	return c
}

// season picks out the past dates that lie whole cycles before some time ahead, as earnings announcements do.
type season struct {
	cycle, ahead, width float64 // in days
}

// weight returns that of a date so many days before the time ahead.
func (s season) weight(before float64) float64 {
	const offSeason = 1e-3
	cycles := math.Floor(before/s.cycle + 0.5)
	if nearness := 1 - math.Abs(before-cycles*s.cycle)/s.width; nearness > 0 && cycles > 0 {
		return offSeason + nearness
	}
	return offSeason
}

// horizonDays returns the length of the forecast, in days.
func (c clock) horizonDays() float64 {
	return float64(c.horizon) * c.days[len(c.days)-1] / float64(len(c.days)-1)
}

// smoothed returns, for each date of the clock, the exponentially weighted mean of the rows that were known.
// Each is a blend of the one before and the rows since, so a row is read once.
func (f *fit) smoothed(c clock, rows kernel.Matrix, halfLife float64) kernel.Matrix {
	means, decay := f.Zeros(len(c.ends), rows.Cols), math.Exp2(-1/halfLife)
	defer f.Scope()()
	room, first, total := f.Zeros(1, rows.Rows), 0, 0.0
	for j, end := range c.ends {
		weights, weight, added := room, 1.0, 0.0
		weights.Cols = end - first
		clear(room.Data[:min(len(room.Data), kernel.StrideFor(weights.Cols))])
		for t := weights.Cols - 1; t >= 0; t-- {
			weights.Data[t], added, weight = weight, added+weight, weight*decay
		}
		kept := total * weight
		total = kept + added
		floats.Scale(1/total, weights.Row(0))
		if j > 0 {
			floats.ScaleTo(means.Row(j), kept/total, means.Row(j-1))
		}
		f.MulAdd(means.Slice(j, j+1), weights, rows.Slice(first, end))
		first = end
	}
	return means
}

// seasonal is smoothed with more weight on the rows that are in season for each date.
func (f *fit) seasonal(c clock, rows kernel.Matrix, halfLife float64, in season) kernel.Matrix {
	const group, reach = 12, 10 // dates to a product; half-lives
	means := f.Zeros(len(c.ends), rows.Cols)
	decay := decaying(rows.Rows, halfLife)
	defer f.Scope()()
	for from := 0; from < len(c.ends); from += group {
		ends := c.ends[from:min(from+group, len(c.ends))]
		first, last := max(0, ends[0]-int(math.Ceil(reach*halfLife))), ends[len(ends)-1]
		weights := f.Zeros(len(ends), last-first)
		for j, end := range ends {
			row := weights.Row(j)[:end-first]
			copy(row, decay[len(decay)-len(row):])
			centre := c.days[end-1] + in.ahead
			for t, day := range c.days[first:end] {
				row[t] *= in.weight(centre - day)
			}
			floats.Scale(1/floats.Sum(row), row)
		}
		f.Mul(means.Slice(from, from+len(ends)), weights, rows.Slice(first, last))
	}
	return means
}

// outcomes returns, for each rehearsal, the mean of the rows that it was a forecast of.
func (f *fit) outcomes(c clock, rows kernel.Matrix) kernel.Matrix {
	means := f.Zeros(len(c.ends)-1, rows.Cols)
	for j := range means.Rows {
		for t := range c.horizon {
			floats.AddScaled(means.Row(j), 1/float64(c.horizon), rows.Row(c.ends[j]+t))
		}
	}
	return means
}
