package risk

import (
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// Update is what has become known since the last one. Any part may be empty.
// The History may keep its matrices, so they must not change afterwards.
type Update struct {
	Assets []string // join as new columns, missing in all earlier periods

	Dates   []time.Time              // of the new periods
	Returns kernel.Matrix            // a row for each of Dates, a column for every asset; NaN is missing
	Fields  map[string]kernel.Matrix // shaped as Returns
	Series  map[string][]float64     // a value for each of Dates

	// Cells are applied last. They amend the past, as when a run of zeros turns out to be a halt,
	// and mark the returns that span several periods.
	Cells []Cell

	Exposures []*Exposures // newly known, oldest first
	Universe  []int        // if not nil: the assets to fit on from now on, ascending

	Moments []SavedMoments // of a History that had the same rows, to carry on from
}

// Cell is one return.
type Cell struct {
	Period, Asset int
	Return        float64 // NaN is missing
	Span          int     // the periods that it covers, ending with Period
}

// check reports an update that does not fit the history.
func (h *History) check(u Update) error {
	assets, periods := len(h.assets)+len(u.Assets), len(h.dates)+len(u.Dates)
	if len(u.Dates) > 0 {
		if err := h.checkRows(u, assets); err != nil {
			return err
		}
	} else if u.Returns.Rows > 0 {
		return fmt.Errorf("%d rows of returns have no dates", u.Returns.Rows)
	}
	for _, c := range u.Cells {
		if c.Period < 0 || c.Period >= periods || c.Asset < 0 || c.Asset >= assets || c.Span < 1 {
			return fmt.Errorf("cell %+v is outside %d periods and %d assets", c, periods, assets)
		}
	}
	for _, e := range u.Exposures {
		factors := CountColumns(e.Candidates, FullSet(len(e.Candidates)).Candidates)
		if err := checkShape("exposures", e.Values, factors, assets); err != nil {
			return err
		}
	}
	for _, m := range u.Moments {
		if m.Periods > periods || m.S.Rows != assets || m.S.Cols != assets {
			return fmt.Errorf("moments of %d periods and %d×%d assets do not fit %d periods and %d assets",
				m.Periods, m.S.Rows, m.S.Cols, periods, assets)
		}
	}
	if len(u.Assets) > 0 && len(h.exposures) > 0 && len(u.Exposures) == 0 {
		return fmt.Errorf("%d assets join without exposures", len(u.Assets))
	}
	return checkIndexes("the universe", u.Universe, assets)
}

func (h *History) checkRows(u Update, assets int) error {
	dates := slices.Concat(h.dates[max(len(h.dates)-1, 0):], u.Dates)
	for t := 1; t < len(dates); t++ {
		if !dates[t].After(dates[t-1]) {
			return fmt.Errorf("date %v does not come after %v", dates[t], dates[t-1])
		}
	}
	if len(h.dates) > 0 && (!sameKeys(h.fields, u.Fields) || !sameKeys(h.series, u.Series)) {
		return fmt.Errorf("the rows from %v bring other fields or series than the first did", u.Dates[0])
	}
	for name, field := range u.Fields {
		if err := checkShape(name, field, len(u.Dates), assets); err != nil {
			return err
		}
	}
	for name, series := range u.Series {
		if len(series) != len(u.Dates) {
			return fmt.Errorf("%s has %d values for %d dates", name, len(series), len(u.Dates))
		}
	}
	return checkShape("returns", u.Returns, len(u.Dates), assets)
}

func sameKeys[A, B any](a map[string]A, b map[string]B) bool {
	for key := range a {
		if _, ok := b[key]; !ok {
			return false
		}
	}
	return len(a) == len(b)
}

func checkShape(name string, m kernel.Matrix, rows, cols int) error {
	if m.Rows != rows || m.Cols != cols || !m.Valid() {
		return fmt.Errorf("%s must be a padded matrix of %d×%d, not %d×%d", name, rows, cols, m.Rows, m.Cols)
	}
	return nil
}

func checkIndexes(name string, indexes []int, limit int) error {
	for i, index := range indexes {
		if index < 0 || index >= limit || i > 0 && index <= indexes[i-1] {
			return fmt.Errorf("%s must be ascending indexes below %d, but has %d at place %d", name, limit, index, i)
		}
	}
	return nil
}
