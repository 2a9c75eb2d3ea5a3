package assess

import (
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
)

// Holdings are one date's shares of a portfolio's value.
type Holdings struct {
	Path      string    // of the file; empty for active weights
	Date      time.Time // zero if the file is undated
	Value     float64   // the portfolio's, if the file has market values
	Weights   []float64 // for each of the model's assets
	Uncovered data.Snapshot
}

// inForce returns the last snapshot up to a date, or the last of all if that is zero. If all are later, it returns the
// first, and false.
func inForce(file *data.PositionFile, date time.Time) (data.Snapshot, bool) {
	var dates []time.Time
	for _, s := range file.Snapshots {
		dates = append(dates, s.Date)
	}
	through := len(dates)
	if !date.IsZero() {
		through = backtest.RowsThrough(dates, date)
	}
	return file.Snapshots[max(through-1, 0)], through > 0
}

// Names returns how many of the model's assets are held.
func (h Holdings) Names() (names int) {
	for _, weight := range h.Weights {
		if weight != 0 {
			names++
		}
	}
	return names
}

// Sides returns the sums of the long and of the short weights, covered or not. The second is not positive.
func (h Holdings) Sides() (long, short float64) {
	for _, weight := range slices.Concat(h.Weights, h.Uncovered.Values) {
		long, short = long+max(weight, 0), short+min(weight, 0)
	}
	return long, short
}

// less returns the active weights.
func (h Holdings) less(benchmark Holdings) Holdings {
	active := Holdings{Date: h.Date, Value: h.Value, Weights: make([]float64, len(h.Weights))}
	for i, weight := range h.Weights {
		active.Weights[i] = difference(weight, benchmark.Weights[i])
	}
	pairs := map[string][2]float64{}
	for side, s := range []data.Snapshot{h.Uncovered, benchmark.Uncovered} {
		for i, name := range s.Assets {
			pair := pairs[name]
			pair[side] = s.Values[i]
			pairs[name] = pair
		}
	}
	for _, name := range slices.Concat(h.Uncovered.Assets, benchmark.Uncovered.Assets) {
		if weight, u := difference(pairs[name][0], pairs[name][1]), &active.Uncovered; weight != 0 {
			u.Assets, u.Values = append(u.Assets, name), append(u.Values, weight)
		}
		delete(pairs, name)
	}
	return active
}

// difference is 0 for weights that differ by rounding alone, as market values do when summed in another order.
func difference(a, b float64) float64 {
	if math.Abs(a-b) <= 1e-12*math.Abs(a) {
		return 0
	}
	return a - b
}
