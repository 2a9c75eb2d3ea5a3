package backtest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/score"
)

// window holds the forecast of its first period, and sums the returns of the assets that are scored in all of them.
type window struct {
	Windows
	trial
	scorer *score.Scorer
	filled int
}

// add takes the next period, and reports whether that fills the window. The sums are then divided by the root of
// their length, which is the same as multiplying the forecast by it.
func (w *window) add(t trial) bool {
	if w.filled == 0 {
		w.trial = t
		w.outcome = outcome{slices.Clone(t.columns), slices.Clone(t.returns)}
	} else {
		w.accumulate(t.outcome)
	}
	if w.filled = (w.filled + 1) % w.Periods; w.filled > 0 {
		return false
	}
	w.date = t.date
	floats.Scale(1/math.Sqrt(float64(w.Periods)), w.returns)
	return true
}

// accumulate adds the next returns to o's, and drops the columns that have none.
func (o *outcome) accumulate(next outcome) {
	kept, at := 0, 0
	for i, column := range o.columns {
		for at < len(next.columns) && next.columns[at] < column {
			at++
		}
		if at < len(next.columns) && next.columns[at] == column {
			o.columns[kept], o.returns[kept] = column, o.returns[i]+next.returns[at]
			kept++
		}
	}
	o.columns, o.returns = o.columns[:kept], o.returns[:kept]
}
