package data

import (
	"math"
	"slices"
	"time"
)

// leastStill is the number of assets that must all stand still to show a closed market. Fewer may do so by chance.
const leastStill = 5

// dropClosed removes the rows on which the market was closed, such as the weekends of a calendar-day export.
// p.Returns still holds the numbers as given, and a row is judged by itself and those before it.
func (p *Panel) dropClosed(from origin) {
	market := marketWatch{prices: p.Kind == Prices, latest: slices.Repeat([]float64{math.NaN()}, len(p.Assets))}
	var open, closed []time.Time
	wasClosed := false
	for t, date := range p.Dates {
		values, still := market.observe(p.Returns.Row(t))
		// A lone asset's gap says nothing of the market.
		isClosed := values == 0 && market.listed != 1 || !p.Unscreened && values >= leastStill && still == values
		if isClosed {
			closed = append(closed, date)
			p.reportClosed(date, wasClosed)
		} else {
			copy(p.Returns.Row(len(open)), p.Returns.Row(t))
			open = append(open, date)
		}
		wasClosed = isClosed
	}
	if len(closed) == 0 {
		return
	}
	p.warnf("%s has %s with no value or no move at all, starting with %s: the market is taken as closed",
		from.name, counted(len(closed), "row"), FormatDate(closed[0]))
	if p.Dates, p.Returns = open, p.Returns.Slice(0, len(open)); len(open) > 0 {
		p.PeriodsPerYear = newCalendar(open).periodsPerYear()
	}
}

// reportClosed makes one change of each run of closed rows.
func (p *Panel) reportClosed(date time.Time, continues bool) {
	if !continues {
		p.Changes = append(p.Changes, Change{Kind: Closed, From: date, Detail: "the market was closed"})
	}
	run := &p.Changes[len(p.Changes)-1]
	run.To, run.Value = date, run.Value+1
}

// marketWatch follows a table of prices or returns row by row.
type marketWatch struct {
	prices bool
	latest []float64 // each asset's last value
	listed int       // the assets that have had one
}

// observe counts a row's values, and those of them that show no move.
func (m *marketWatch) observe(row []float64) (values, still int) {
	for i, value := range row {
		if math.IsNaN(value) {
			continue
		}
		values++
		if m.prices && value == m.latest[i] || !m.prices && value == 0 {
			still++
		}
		if math.IsNaN(m.latest[i]) {
			m.listed++
		}
		m.latest[i] = value
	}
	return values, still
}
