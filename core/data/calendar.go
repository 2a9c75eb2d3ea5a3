package data

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	day           = 24 * time.Hour
	secondsPerDay = int64(day / time.Second)
)

// FormatDate returns t in ISO form, with the time of day only if it has one.
func FormatDate(t time.Time) string {
	if isMidnight(t) {
		return t.Format(time.DateOnly)
	}
	return t.UTC().Format("2006-01-02T15:04:05.999999999")
}

// ParseDate reads an ISO date with an optional time and offset, and returns it as a Panel would hold it.
func ParseDate(text string) (time.Time, error) {
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, clock := range []string{"", "T15:04", "T15:04:05", "T15:04Z07:00", "T15:04:05Z07:00"} {
		if t, err := time.Parse(time.DateOnly+clock, iso); err == nil {
			if isMidnight(t) {
				return calendarDay(t), nil
			}
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf(`%q is not a date; write it like "2024-12-31" or "2024-12-31 15:30"`, text)
}

// calendarDay returns the day of t in its own zone, as midnight UTC.
func calendarDay(t time.Time) time.Time {
	return time.Unix(dayNumber(t)*secondsPerDay, 0).UTC()
}

// dayNumber counts the days from 1970 to that of t in its own zone.
func dayNumber(t time.Time) int64 {
	_, offset := t.Zone()
	seconds := t.Unix() + int64(offset)
	if seconds < 0 {
		seconds -= secondsPerDay - 1 // so that the quotient is rounded down
	}
	return seconds / secondsPerDay
}

func isMidnight(t time.Time) bool {
	hour, minute, second := t.Clock()
	return hour == 0 && minute == 0 && second == 0 && t.Nanosecond() == 0
}

func isWeekend(date time.Time) bool {
	return date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
}

func nextWeekday(date time.Time) time.Time {
	for date = date.Add(day); isWeekend(date); {
		date = date.Add(day)
	}
	return date
}

func endsMonth(date time.Time) bool { return date.Add(day).Day() == 1 }

// Month counts calendar months from January of the year 0.
func Month(date time.Time) int { return 12*date.Year() + int(date.Month()) - 1 }

// calendar counts the periods of each day.
type calendar struct {
	days    []int64 // ascending, as dayNumber counts them
	periods []int
}

func newCalendar(stamps []time.Time) calendar {
	days := make([]int64, len(stamps))
	for i, t := range stamps {
		days[i] = dayNumber(t)
	}
	slices.Sort(days)
	periods := make([]int, 0, len(days))
	for i := range days {
		if i == 0 || days[i] != days[i-1] {
			periods = append(periods, 0)
		}
		periods[len(periods)-1]++
	}
	return calendar{slices.Compact(days), periods}
}

// isIntraday reports whether times of day are needed to tell the periods apart. One day that is repeated among
// daily rows does not make them so.
func (c calendar) isIntraday() bool {
	several := 0
	for _, periods := range c.periods {
		if periods > 1 {
			several++
		}
	}
	return 2*several >= len(c.days)
}

// periodsPerYear goes by the median day and the median step, which holidays do not move.
func (c calendar) periodsPerYear() float64 {
	steps := make([]int, 0, len(c.days))
	var weekdays [7]int
	for i, d := range c.days {
		weekdays[time.Unix(d*secondsPerDay, 0).UTC().Weekday()]++
		if i > 0 {
			steps = append(steps, int(d-c.days[i-1]))
		}
	}
	step := 1
	if slices.Sort(steps); len(steps) > 0 {
		step = steps[(len(steps)-1)/2]
	}
	periods := slices.Clone(c.periods)
	slices.Sort(periods)
	periodsPerDay := float64(periods[len(periods)/2])
	// Some markets trade on Sundays in place of Fridays, so only both days make a seven-day week.
	if step == 1 && 14*min(weekdays[time.Saturday], weekdays[time.Sunday]) > len(c.days) {
		return 365 * periodsPerDay
	}
	return daysPerYear(step) * periodsPerDay
}

// daysPerYear returns the customary number of observations in a year, given the days between them.
func daysPerYear(step int) float64 {
	for _, usual := range []struct{ shortest, longest, perYear int }{
		{1, 4, 252}, {5, 9, 52}, {13, 14, 26}, {26, 35, 12}, {85, 97, 4}, {175, 190, 2}, {355, 375, 1},
	} {
		if usual.shortest <= step && step <= usual.longest {
			return float64(usual.perYear)
		}
	}
	return 365.25 / float64(step)
}

// placesOf returns the index of each date among others, which ascend, or −1.
func placesOf(dates, among []time.Time) []int {
	places := make([]int, len(dates))
	for i, date := range dates {
		var found bool
		if places[i], found = slices.BinarySearchFunc(among, date, time.Time.Compare); !found {
			places[i] = -1
		}
	}
	return places
}
