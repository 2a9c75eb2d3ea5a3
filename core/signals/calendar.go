package signals

import (
	"fmt"
	"math"
	"sort"
	"time"

	"hyfa.dev/hyfa/core/data"
)

// unit is what windows and lags count.
type unit string

const (
	periods  unit = "periods"
	weeks    unit = "weeks"
	months   unit = "months"
	quarters unit = "quarters" // fiscal ones in statements, and three months in anything else
)

// calendar numbers the week and the month of each period.
type calendar struct {
	dates    []time.Time
	ordinals map[unit][]int
}

func newCalendar(dates []time.Time) calendar {
	byPeriod, byWeek, byMonth := make([]int, len(dates)), make([]int, len(dates)), make([]int, len(dates))
	for t, date := range dates {
		if byPeriod[t], byMonth[t] = t, data.Month(date); t > 0 { // a week without trading does not count
			byWeek[t] = byWeek[t-1] + min(1, week(date)-week(dates[t-1]))
		}
	}
	return calendar{dates, map[unit][]int{periods: byPeriod, weeks: byWeek, months: byMonth}}
}

// week counts weeks that start on Mondays.
func week(date time.Time) int {
	const secondsPerWeek = 7 * 24 * 60 * 60
	return int((date.Unix() - time.Time{}.Unix()) / secondsPerWeek)
}

// back returns the last period of the unit that lies n before a period's, or −1. With n = 0 it is the period itself.
func (c calendar) back(period, n int, u unit) int {
	if u == periods || n == 0 {
		return max(period-n, -1)
	}
	ordinals := c.ordinals[u]
	return sort.SearchInts(ordinals, ordinals[period]-n+1) - 1
}

// Every says how often characteristics are computed.
type Every string

// The frequencies.
const (
	EveryPeriod  Every = "period"
	EveryWeek    Every = "week"
	EveryMonth   Every = "month"
	EveryQuarter Every = "quarter"
	EveryYear    Every = "year"
)

var intervals = map[Every]struct {
	perYear float64
	of      func(time.Time) int
}{
	EveryPeriod:  {math.Inf(1), nil},
	EveryWeek:    {52, week},
	EveryMonth:   {12, data.Month},
	EveryQuarter: {4, func(date time.Time) int { return data.Month(date) / 3 }},
	EveryYear:    {1, time.Time.Year},
}

// Opens reports whether a period is the first of its interval. It may be the one that is due after the panel's last,
// and must not be the panel's first.
func (e Every) Opens(p *data.Panel, period int) bool {
	of, before := intervals[e].of, p.Dates[period-1]
	switch {
	case of == nil:
		return true
	case period < len(p.Dates):
		return of(before) != of(p.Dates[period])
	}
	return !p.Intraday() && of(before) != of(nextDue(p, before))
}

// Ends returns the last period of each interval that is over. e must be one of the frequencies.
func (e Every) Ends(p *data.Panel) []int {
	ends, _, _ := e.schedule(p)
	return ends
}

// schedule returns the last period of each interval that is over, and the date from which that is known.
//
// A period ends its interval at once if the next one is due in another. If a holiday closes the market for the rest of
// the interval, nothing in the data says so at that close, and the date is the last day on which it might have opened.
// So a panel that is cut anywhere has the same schedule up to there.
func (e Every) schedule(p *data.Panel) (ends []int, dates []time.Time, err error) {
	interval, ok := intervals[e]
	if !ok {
		return nil, nil, fmt.Errorf("%q is not period, week, month, quarter or year", e)
	}
	for t, date := range p.Dates {
		if p.PeriodsPerYear > interval.perYear {
			now := interval.of(date)
			switch {
			case len(ends) > 0 && interval.of(p.Dates[ends[len(ends)-1]]) == now:
				continue
			case !p.Intraday() && interval.of(nextDue(p, date)) != now:
			case t+1 < len(p.Dates) && interval.of(p.Dates[t+1]) != now:
				for date = date.Truncate(24 * time.Hour); interval.of(nextDue(p, date)) == now; {
					date = nextDue(p, date)
				}
			default:
				continue
			}
		}
		ends, dates = append(ends, t), append(dates, date)
	}
	return ends, dates, nil
}

// nextDue returns the day of the next period, were there no holidays. Beside intraday periods it is the next day.
func nextDue(p *data.Panel, date time.Time) time.Time {
	const leastDaily, withWeekends = 200, 300
	if p.PeriodsPerYear < leastDaily {
		return date.AddDate(0, 0, int(math.Round(365.25/p.PeriodsPerYear)))
	}
	date = date.AddDate(0, 0, 1)
	for p.PeriodsPerYear < withWeekends && (date.Weekday() == time.Saturday || date.Weekday() == time.Sunday) {
		date = date.AddDate(0, 0, 1)
	}
	return date
}
