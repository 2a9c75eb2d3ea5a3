package data

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/kernel"
)

// grid is one number for each date and asset, whatever the layout that it came from.
type grid struct {
	origin
	dates          []time.Time // ascending
	assets         []string
	values         kernel.Matrix // dates × assets
	intraday       bool
	periodsPerYear float64
}

// panel returns a panel whose Returns are the grid's numbers, as yet unchecked.
func (g *grid) panel() *Panel {
	return &Panel{
		Dates: g.dates, Assets: g.assets, Returns: g.values, PeriodsPerYear: g.periodsPerYear, intraday: g.intraday,
	}
}

// period returns the date under which a stamp is held. Daily and slower data is held as calendar days, whatever time
// and zone its vendor stamped on it.
func (g *grid) period(stamp time.Time) time.Time {
	if g.intraday {
		return stamp.UTC()
	}
	return calendarDay(stamp)
}

// setDates sets the dates and frequency from a stamp for each row, and returns the rows in order of date.
func (g *grid) setDates(stamps []time.Time) ([]int, error) {
	calendar := newCalendar(stamps)
	g.intraday, g.periodsPerYear = calendar.isIntraday(), calendar.periodsPerYear()
	dates, order := make([]time.Time, len(stamps)), sequence(len(stamps))
	for row, stamp := range stamps {
		dates[row] = g.period(stamp)
	}
	slices.SortStableFunc(order, func(a, b int) int { return dates[a].Compare(dates[b]) })
	g.dates = pick(dates, order)
	for i := 1; i < len(order); i++ {
		if g.dates[i].Equal(g.dates[i-1]) {
			return nil, fmt.Errorf("%s has the date %s on both %s and %s; keep one row for each date, or set "+
				"asset_column if rows are about different assets",
				g.name, FormatDate(g.dates[i]), g.row(order[i-1]), g.row(order[i]))
		}
	}
	return order, nil
}

// readGrid reads the source's files into one grid.
func (r *reader) readGrid(ctx context.Context, want content) (*grid, error) {
	pieces, err := readEach(ctx, r, func(f *fileReader) (*piece, error) { return f.readPiece(ctx, want) })
	if err != nil {
		return nil, err
	}
	g, err := joinPieces(r.Path, pieces)
	if err == nil {
		r.warnOfSplitAssets(g.assets)
	}
	return g, err
}

// joinPieces lays the pieces' values out by date and asset. Assets keep the order in which they first appear.
func joinPieces(name string, pieces []*piece) (*grid, error) {
	if len(pieces) == 1 && pieces[0].owners == nil {
		return &pieces[0].grid, nil
	}
	g := &grid{intraday: slices.ContainsFunc(pieces, (*piece).isIntraday)}
	g.origin = origin{name, func(row int) string { return FormatDate(g.dates[row]) }}
	rows, columns := map[time.Time]int{}, map[string]int{}
	for _, p := range pieces {
		for _, stamp := range p.dates {
			rows[g.period(stamp)] = 0
		}
		for _, asset := range slices.Concat(p.assets, p.owners) {
			if _, ok := columns[asset]; !ok {
				columns[asset], g.assets = len(g.assets), append(g.assets, asset)
			}
		}
	}
	if err := table.CheckShape(name, len(rows), len(columns)); err != nil {
		return nil, err
	}
	g.dates = slices.SortedFunc(maps.Keys(rows), time.Time.Compare)
	g.periodsPerYear, g.values = newCalendar(g.dates).periodsPerYear(), kernel.NewMatrix(len(rows), len(columns))
	for t, date := range g.dates {
		rows[date] = t
		for i := range g.assets {
			g.values.Set(t, i, math.NaN())
		}
	}
	filled := NewBits(len(rows), len(columns))
	for _, p := range pieces {
		for row, stamp := range p.dates {
			t := rows[g.period(stamp)]
			for at, asset := range p.assetsOn(row) {
				i := columns[asset]
				if filled.At(t, i) {
					return nil, g.repeated(pieces, g.dates[t], asset)
				}
				filled.Set(t, i)
				g.values.Set(t, i, p.values.At(row, at))
			}
		}
	}
	return g, nil
}

// repeated names the first two places that give a value for one date and asset.
func (g *grid) repeated(pieces []*piece, date time.Time, asset string) error {
	var places []string
	for _, p := range pieces {
		for row, stamp := range p.dates {
			if g.period(stamp).Equal(date) && slices.Contains(p.assetsOn(row), asset) {
				places = append(places, p.name+", "+p.row(row))
			}
		}
	}
	return fmt.Errorf("%s for %s is on both %s and %s; keep one", asset, FormatDate(date), places[0], places[1])
}
