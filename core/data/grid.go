package data

import (
	"context"
	"fmt"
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
	g.dates = make([]time.Time, len(stamps))
	for row, stamp := range stamps {
		g.dates[row] = g.period(stamp)
	}
	order := sequence(len(stamps))
	if !slices.IsSortedFunc(g.dates, time.Time.Compare) {
		slices.SortStableFunc(order, func(a, b int) int { return g.dates[a].Compare(g.dates[b]) })
		g.dates = pick(g.dates, order)
	}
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
	if err != nil {
		return nil, err
	}
	r.warnOfSplitAssets(g.assets)
	return g, r.resumeGrid(g)
}

// joinPieces lays the pieces' values out by date and asset. Assets keep the order in which they first appear.
func joinPieces(name string, pieces []*piece) (*grid, error) {
	if only := pieces[0]; len(pieces) == 1 && !only.isLong() {
		if !only.values.Valid() {
			only.values = only.values.Clone() // which pads its rows
		}
		return &only.grid, nil
	}
	g := &grid{intraday: slices.ContainsFunc(pieces, (*piece).isIntraday)}
	g.origin = origin{name, func(row int) string { return FormatDate(g.dates[row]) }}
	rows, columns := g.joinDates(pieces), g.joinAssets(pieces)
	if err := table.CheckShape(name, len(g.dates), len(g.assets)); err != nil {
		return nil, err
	}
	g.periodsPerYear, g.values = newCalendar(g.dates).periodsPerYear(), kernel.NewMatrix(len(g.dates), len(g.assets))
	for t := range g.dates {
		for i := range g.assets {
			g.values.Set(t, i, math.NaN())
		}
	}
	filled := NewBits(len(g.dates), len(g.assets))
	for k, p := range pieces {
		for row := range p.values.Rows {
			date, firstAsset := p.locate(row)
			for at, value := range p.values.Row(row) {
				t, i := int(rows[k][date]), int(columns[k][firstAsset+at])
				if filled.At(t, i) {
					return nil, g.repeated(pieces, g.dates[t], g.assets[i])
				}
				filled.Set(t, i)
				g.values.Set(t, i, value)
			}
		}
	}
	return g, nil
}

// joinDates sets the grid's dates to those of all pieces, and returns the row of each piece's dates.
func (g *grid) joinDates(pieces []*piece) [][]int32 {
	var periods table.Coder[int64]
	rows := make([][]int32, len(pieces))
	for k, p := range pieces {
		rows[k] = make([]int32, len(p.dates))
		for at, stamp := range p.dates {
			rows[k][at] = periods.Code(g.period(stamp).UnixNano())
		}
	}
	rowOfCode := make([]int32, len(periods.Values))
	for t, period := range slices.Sorted(slices.Values(periods.Values)) {
		rowOfCode[periods.Code(period)], g.dates = int32(t), append(g.dates, time.Unix(0, period).UTC())
	}
	for _, codes := range rows {
		for at, code := range codes {
			codes[at] = rowOfCode[code]
		}
	}
	return rows
}

// joinAssets sets the grid's assets to those of all pieces, and returns the column of each piece's assets.
func (g *grid) joinAssets(pieces []*piece) [][]int32 {
	var assets table.Coder[string]
	columns := make([][]int32, len(pieces))
	for k, p := range pieces {
		for _, asset := range p.assets {
			columns[k] = append(columns[k], assets.Code(asset))
		}
	}
	g.assets = assets.Values
	return columns
}

// repeated names the first two places that give a value for one date and asset.
func (g *grid) repeated(pieces []*piece, date time.Time, asset string) error {
	var places []string
	for _, p := range pieces {
		for row := range p.values.Rows {
			if stamp, assets := p.keys(row); g.period(stamp).Equal(date) && slices.Contains(assets, asset) {
				places = append(places, p.name+", "+p.row(row))
			}
		}
	}
	return fmt.Errorf("%s for %s is on both %s and %s; keep one", asset, FormatDate(date), places[0], places[1])
}
