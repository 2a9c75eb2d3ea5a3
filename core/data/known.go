package data

import (
	"slices"
	"time"
)

// monthEndHolidays is the most by which a month's last close may precede its last day.
const monthEndHolidays = 10 * day

// knownFrom returns when a row with this date counts as known. Beside intraday returns, a date without a time is
// known only once its day is over.
func (p *Panel) knownFrom(date time.Time) time.Time {
	switch {
	case !p.intraday:
		return calendarDay(date)
	case isMidnight(date):
		return date.Add(day).UTC()
	default:
		return date.UTC()
	}
}

// knownDates is knownFrom for all the distinct dates of a file, with its lag. It warns of month-end rows that
// monthly returns miss by a few days.
func (p *Panel) knownDates(file string, dates []time.Time, lag int) []time.Time {
	known := make([]time.Time, len(dates))
	var late []time.Time
	for i, date := range dates {
		if known[i] = p.knownFrom(date).AddDate(0, 0, lag); lag == 0 && p.missesItsMonth(known[i]) {
			late = append(late, known[i])
		}
	}
	if late != nil {
		first := slices.MinFunc(late, time.Time.Compare)
		next := p.firstFrom(first)
		p.warnf("%s has %s after the month's last close, so those rows count a period late (%s from %s); "+
			"if they were known at that close, date them as the returns are dated (%s)", file,
			counted(len(late), "month-end date"), FormatDate(first), FormatDate(p.Dates[next]), FormatDate(p.Dates[next-1]))
	}
	return known
}

// missesItsMonth reports whether a date is a month's last day, and falls just after a monthly or rarer close.
func (p *Panel) missesItsMonth(date time.Time) bool {
	if p.PeriodsPerYear > 12 || !endsMonth(date) {
		return false
	}
	next := p.firstFrom(date)
	return next > 0 && next < len(p.Dates) && p.Dates[next].After(date) && date.Sub(p.Dates[next-1]) <= monthEndHolidays
}

// firstFrom returns the first period that closes on or after a date, or else the number of periods.
func (p *Panel) firstFrom(date time.Time) int {
	period, _ := slices.BinarySearchFunc(p.Dates, date, time.Time.Compare)
	return period
}

// closeBefore returns the date from which a period's returns are measured.
func (p *Panel) closeBefore(period int) time.Time {
	if period > 0 {
		return p.Dates[period-1]
	}
	return newClock(p, &grid{}).opening
}

// firstAfter returns the first period before which a row is known, or else the number of periods.
func (p *Panel) firstAfter(known time.Time) int {
	if known.Before(p.Dates[0]) && !known.After(p.closeBefore(0)) {
		return 0
	}
	return min(p.firstFrom(known)+1, len(p.Dates))
}
