package data

import (
	"fmt"
	"math"
	"time"
)

// track is one series on its own dates.
type track struct {
	dates   []time.Time // those with a value
	returns []float64   // since the row before; NaN where that is unknown
	log     bool        // otherwise they are simple
	prices  bool
}

func newTrack(g *grid, column int, kind Kind, log bool) (track, error) {
	t, last := track{log: log, prices: kind == Prices}, math.NaN()
	for row, date := range g.dates {
		value := g.values.At(row, column)
		if math.IsNaN(value) && t.prices {
			continue
		}
		move := value
		switch kind {
		case Prices:
			move, last = value/last-1, value
		case Percent:
			move /= 100
		}
		if t.prices && value <= 0 || kind != Log && move <= -1 {
			return t, fmt.Errorf("%s: %v would be a loss of everything; correct it, or leave it empty",
				g.cell(row, g.assets[column]), value)
		}
		if log && kind != Log {
			move = math.Log1p(move)
		} else if !log && kind == Log {
			move = math.Expm1(move)
		}
		t.dates, t.returns = append(t.dates, date), append(t.returns, move)
	}
	if len(t.dates) == 0 {
		return t, fmt.Errorf("%s has no price for %s", g.name, g.assets[column])
	}
	return t, nil
}

// over returns the track's return in each of the panel's periods, or NaN where it does not cover one from end to end.
func (t track) over(p *Panel, g *grid) []float64 {
	clock := newClock(p, g)
	returns, next := make([]float64, len(p.Dates)), 0
	// advance passes the rows up to a close, compounds them, and reports whether the last of them stands at that close.
	advance := func(date time.Time) (move float64, closes bool) {
		for ; next < len(t.dates) && !clock.isAfter(t.dates[next], date); next++ {
			if t.log {
				move += t.returns[next]
			} else {
				move += t.returns[next] * (1 + move)
			}
			closes = !clock.isStale(t.dates[next], date)
		}
		return move, closes
	}
	_, opens := advance(clock.opening)
	for period, date := range p.Dates {
		first := next
		move, closes := advance(date)
		if period == 0 && clock.guessed && clock.alike && next > 0 {
			move, opens = t.returns[next-1], true
		}
		// A period may open on a date that a file of returns lacks, but not before the file does.
		whole := opens || !t.prices && (first > 0 || clock.alike)
		if returns[period], opens = move, closes; !closes || !whole {
			returns[period] = math.NaN()
		}
	}
	return returns
}

// clock says which of a series' rows belong to which of the panel's periods.
type clock struct {
	opening      time.Time // the close before the first period
	guessed      bool      // the returns' file does not give that date
	alike        bool      // the series has the panel's frequency
	byDay        bool      // its times of day do not matter
	early, spill time.Duration
}

func newClock(p *Panel, g *grid) clock {
	perYear := newCalendar(p.Dates).periodsPerYear()
	c := clock{opening: p.opening, alike: g.periodsPerYear < 2*perYear, byDay: !p.intraday}
	length := math.Round(365.25 / perYear) // in days
	switch {
	case perYear <= 12:
		c.early = monthEndHolidays
		if c.alike {
			c.spill = 3 * day // a row for a whole month bears its last day, which may be in a long weekend
		}
	case perYear <= 52:
		c.early = 3 * day
	}
	if c.guessed = c.opening.IsZero(); c.guessed {
		first := p.Dates[0]
		c.opening = first.AddDate(0, 0, -int(max(length, 1)))
		if perYear <= 12 && first.AddDate(0, 0, 10).Month() != first.Month() {
			c.opening = time.Date(first.Year(), first.Month()+1-time.Month(12/perYear), 0, 0, 0, 0, 0, time.UTC)
		}
	}
	return c
}

func (c clock) isAfter(row, end time.Time) bool {
	if c.byDay {
		row = calendarDay(row)
	}
	if row.Month() == end.Month() {
		end = end.Add(c.spill)
	}
	return row.After(end)
}

func (c clock) isStale(row, end time.Time) bool { return row.Before(end.Add(-c.early)) }
