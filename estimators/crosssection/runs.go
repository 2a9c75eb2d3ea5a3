package crosssection

import (
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// run is the periods first, …, end−1, which are regressed on the same exposures.
type run struct {
	first, end int
	source     *risk.Exposures // nil for the empty set

	names       []string
	values      kernel.Matrix // a row for each name, and a column for each asset that had joined by then
	constrained [][]int       // the rows of each industries block whose returns sum to zero
}

// runsOf groups the periods from first on by the exposures that were known at the close of the period before.
// Periods before any were known belong to no run.
func runsOf(p risk.Problem, first int) []run {
	dates, past := p.History.Dates(), p.History.PastExposures()
	if len(p.Set.Candidates) == 0 {
		return []run{{first: first, end: len(dates), values: kernel.NewMatrix(0, len(p.History.Assets()))}}
	}
	var runs []run
	known := 0
	for t := first; t < len(dates); t++ {
		var before time.Time // only undated exposures are known before the first period
		if t > 0 {
			before = dates[t-1]
		}
		for known < len(past) && !past[known].Date.After(before) {
			known++
		}
		if known == 0 {
			continue
		}
		if len(runs) == 0 || runs[len(runs)-1].source != past[known-1] {
			runs = append(runs, newRun(past[known-1], p.Set, t))
		}
		runs[len(runs)-1].end = t + 1
	}
	return runs
}

func newRun(exposures *risk.Exposures, set risk.Set, first int) run {
	r := run{first: first, source: exposures, values: exposures.Values}
	if len(set.Candidates) < len(exposures.Candidates) {
		_, r.values = exposures.Pick(set.Candidates)
	}
	row, hasMarket := 0, false
	for _, index := range set.Candidates {
		candidate := exposures.Candidates[index]
		r.names = append(r.names, candidate.Columns...)
		var rows []int
		for range candidate.Columns {
			rows, row = append(rows, row), row+1
		}
		if slices.Equal(candidate.Columns, []string{candidate.Name}) {
			hasMarket = hasMarket || isConstant(r.values.Row(rows[0]))
		} else if rows != nil {
			r.constrained = append(r.constrained, rows)
		}
	}
	if !hasMarket && r.constrained != nil { // the first block stands in for the market
		r.constrained = r.constrained[1:]
	}
	return r
}

func isConstant(exposures []float64) bool {
	return exposures[0] != 0 && !slices.ContainsFunc(exposures, func(x float64) bool { return x != exposures[0] })
}
