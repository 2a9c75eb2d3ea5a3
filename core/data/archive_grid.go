package data

import (
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// resumeGrid completes a grid from the source's shelf, if it has one, and leaves it there.
func (r *reader) resumeGrid(g *grid) error {
	s := r.shelf
	if s == nil {
		return nil
	}
	old, added := s.earlier, 0
	if s.recent = len(old.Dates) > 0 && g.dates[0].After(old.Dates[0]); s.recent {
		g.dropBlankStart()
		if err := r.checkSequel(g); err != nil {
			return err
		}
		added = g.prepend(old)
		r.noteArchived(added, old.Dates[0], old.Dates[added-1])
	}
	var scales []float64
	if s.prices {
		scales = g.rebase(old, added)
	}
	*s.next = Archived{
		Source: s.next.Source, Dates: g.dates, Columns: g.assets, Values: g.values, Intraday: g.intraday, Scales: scales,
	}
	if s == s.returns { // whose numbers are converted in place
		g.values = g.values.Clone()
	}
	return nil
}

// dropBlankStart leaves out a first row with no move, which returns get if they are worked out from recent prices.
func (g *grid) dropBlankStart() {
	if len(g.dates) > 1 && !slices.ContainsFunc(g.values.Row(0), func(v float64) bool { return v < 0 || v > 0 }) {
		g.origin = g.reordered(sequence(len(g.dates))[1:])
		g.dates, g.values = g.dates[1:], g.values.Slice(1, len(g.dates))
	}
}

// checkSequel refuses recent rows that cannot be taken to go on from the archive's.
func (r *reader) checkSequel(g *grid) error {
	const afresh = "or remove the state to start afresh"
	old, isReturns := r.shelf.earlier, r.shelf == r.shelf.returns
	first, last, saved := g.dates[0], g.dates[len(g.dates)-1], old.Dates[len(old.Dates)-1]
	skipped, _ := slices.BinarySearchFunc(old.Dates, first, time.Time.Compare)
	shared := len(slices.DeleteFunc(placesOf(g.dates, old.Dates), func(row int) bool { return row < 0 }))
	switch {
	case countKnown(g.assets, indexOf(old.Columns)) == 0:
		return fmt.Errorf("%s has %s, and the saved state has %s; use the same identifiers, %s",
			g.name, someOf(g.assets), someOf(old.Columns), afresh)
	case last.Before(saved):
		return fmt.Errorf("%s ends on %s, but the saved state has its rows up to %s; check that it is the latest, %s",
			g.name, FormatDate(last), FormatDate(saved), afresh)
	case g.intraday != old.Intraday || isReturns && 2*shared < len(old.Dates)-skipped:
		return fmt.Errorf("%s is not as frequent as the rows in the saved state; give it every row from %s on, %s",
			g.name, FormatDate(saved), afresh)
	case first.After(saved) && r.shelf.prices:
		return fmt.Errorf("%s starts on %s; give it the prices of %s too, which are the last in the saved state, so that "+
			"an adjustment for a split or a dividend is not taken for a return", g.name, FormatDate(first), FormatDate(saved))
	case isReturns && skipsAPeriod(saved, first, newCalendar(old.Dates).periodsPerYear()):
		r.warnf("%s starts on %s, and the saved state ends on %s; if the market was open in between, "+
			"update again with those rows", g.name, FormatDate(first), FormatDate(saved))
	}
	return nil
}

// skipsAPeriod reports whether two dates are further apart than usual, and not just by a night or a weekend.
func skipsAPeriod(from, to time.Time, periodsPerYear float64) bool {
	next := nextWeekday(calendarDay(from))
	if periodsPerYear == 365 {
		next = calendarDay(from).Add(day)
	}
	return next.Before(calendarDay(to)) && float64(dayNumber(to)-dayNumber(from)) > 1.25*365/periodsPerYear
}

// prepend puts the archive's earlier rows first, and returns their number. Assets that the grid lacks, as vendors
// drop the delisted, keep all that the archive has of them.
func (g *grid) prepend(old Archived) int {
	added, _ := slices.BinarySearchFunc(old.Dates, g.dates[0], time.Time.Compare)
	given := *g
	g.dates, g.assets = slices.Concat(old.Dates[:added], given.dates), unique(slices.Concat(old.Columns, given.assets))
	g.periodsPerYear, g.values = newCalendar(g.dates).periodsPerYear(), kernel.NewMatrix(len(g.dates), len(g.assets))
	g.origin = origin{given.name, func(row int) string {
		if row < added {
			return "the saved row of " + FormatDate(g.dates[row])
		}
		return given.row(row - added)
	}}
	missing, columns := slices.Repeat([]float64{math.NaN()}, len(g.assets)), locate(given.assets, g.assets)
	for t, oldRow := range placesOf(g.dates, old.Dates) {
		row := g.values.Row(t)
		if copy(row, missing); oldRow >= 0 {
			copy(row, old.Values.Row(oldRow))
		}
		for i := 0; t >= added && i < len(columns); i++ {
			row[columns[i]] = given.values.At(t-added, i)
		}
	}
	return added
}
