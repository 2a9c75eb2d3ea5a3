package data

import (
	"slices"
	"time"
)

// longWeekend is the most by which a row that bears a month's last day may follow the month's last close.
const longWeekend = 3 * day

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

// knownDates is knownFrom for all the distinct dates of a file, with its lag. A file that dates its rows by months'
// last days means their last closes, so such a row does not miss its month by falling on a weekend.
func (p *Panel) knownDates(dates []time.Time, lag int) []time.Time {
	known, monthEnds := make([]time.Time, len(dates)), 0
	for i, date := range dates {
		if known[i] = p.knownFrom(date).AddDate(0, 0, lag); endsMonth(known[i]) {
			monthEnds++
		}
	}
	if p.intraday || lag > 0 || 2*monthEnds <= len(dates) {
		return known
	}
	closes := p.Dates
	if !p.opening.IsZero() {
		closes = slices.Insert(slices.Clone(closes), 0, p.opening)
	}
	restsAtWeekends, monthly := !slices.ContainsFunc(closes, isWeekend), areLastCloses(closes)
	for i, date := range known {
		next, found := slices.BinarySearchFunc(closes, date, time.Time.Compare)
		if found || next == 0 || !endsMonth(date) || date.Sub(closes[next-1]) > longWeekend {
			continue
		}
		// A daily close does not show that a holiday follows, and later dates may not decide what was known at it.
		if last := closes[next-1]; monthly || restsAtWeekends && nextWeekday(last).After(date) {
			known[i] = last
		}
	}
	return known
}

// areLastCloses reports whether nearly every date is its month's last weekday, so that holidays explain the rest.
func areLastCloses(dates []time.Time) bool {
	last := 0
	for _, date := range dates {
		if nextWeekday(date).Month() != date.Month() {
			last++
		}
	}
	return 4*last > 3*len(dates)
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
