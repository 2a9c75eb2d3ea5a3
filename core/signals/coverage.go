package signals

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

// Listings and halts leave some values missing in any market, so only more than this share is worth a warning.
const usualMissing = 0.25

// coverage is how much of a column has values.
type coverage struct {
	start        int // its first date with one, or −1
	values, rows int // from then on
}

func (r *Result) coverage() []coverage {
	columns, first := slices.Repeat([]coverage{{start: -1}}, len(r.Columns)), 0
	for date, assets := range r.Assets {
		for row := first; row < first+len(assets); row++ {
			for i, value := range r.Values.Row(row) {
				if !math.IsNaN(value) {
					columns[i].values++
				}
			}
		}
		for i := range columns {
			if c := &columns[i]; c.values > 0 {
				if c.rows == 0 {
					c.start = date
				}
				c.rows += len(assets)
			}
		}
		first += len(assets)
	}
	return columns
}

// trim drops the dates before the first value, and warns of the columns that start later still or have many gaps.
func (r *Result) trim() error {
	columns, first, last := r.coverage(), len(r.Dates), 0
	for i, c := range columns {
		if c.start >= 0 {
			first = min(first, c.start)
		}
		if c.start > columns[last].start {
			last = i
		}
	}
	if first == len(r.Dates) {
		return errors.New("no characteristic has a value on any date; the data are shorter than its windows, " +
			"or than the interval that every sets")
	}
	var empty, late, sparse []string
	for i, c := range columns {
		if c.start < 0 {
			empty = append(empty, r.Columns[i])
			continue
		}
		if c.start > first {
			late = append(late, r.Columns[i])
		}
		if missing := 1 - float64(c.values)/float64(c.rows); missing > usualMissing {
			sparse = append(sparse, fmt.Sprintf("%.0f%% of %s", 100*missing, r.Columns[i]))
		}
	}
	r.warn("there is no value on any date for %s", empty)
	r.warn("values start on "+data.FormatDate(r.Dates[first])+", but later for %s; the last is on "+
		data.FormatDate(r.Dates[columns[last].start]), late)
	r.warn("many values are missing: %s", sparse)

	rows := 0
	for _, assets := range r.Assets[:first] {
		rows += len(assets)
	}
	r.Dates, r.Assets, r.Values = r.Dates[first:], r.Assets[first:], r.Values.Slice(rows, r.Values.Rows)
	return nil
}

func (r *Result) warn(format string, names []string) {
	if names != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("characteristics %q: "+format, r.Name, near.List(names)))
	}
}
