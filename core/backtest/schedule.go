package backtest

import (
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

const (
	// DefaultWarmup is the warm-up of a study that states none. It is cut to half the earlier periods if they are few.
	DefaultWarmup = 100
	// DefaultHistory is the number of periods before the first one scored, if a study does not say where to start.
	// It is cut to half the periods if they are few.
	DefaultHistory = 250
)

// Schedule says when a backtest refits and scores.
type Schedule struct {
	From       time.Time // the first date scored; zero leaves DefaultHistory periods before it
	To         time.Time // the last date scored; zero runs to the end
	Warmup     *int      // periods before From in which selectors gather evidence; nil is DefaultWarmup
	RefitEvery int       // periods between refits; 0 is 1
}

// Calendar is a Schedule in terms of rows.
type Calendar struct {
	First, End int // the rows First, …, End−1 are scored
	Warmup     int
	RefitEvery int
}

// Resolve places the schedule on the given dates.
func (s Schedule) Resolve(dates []time.Time) (Calendar, error) {
	first, end := min(DefaultHistory, len(dates)/2), len(dates)
	if !s.From.IsZero() {
		first, _ = slices.BinarySearchFunc(dates, s.From, time.Time.Compare)
	}
	if !s.To.IsZero() {
		end = RowsThrough(dates, s.To)
	}
	span := data.FormatDate(dates[0]) + " to " + data.FormatDate(dates[len(dates)-1])
	switch {
	case first == 0:
		return Calendar{}, risk.OptionErrorf("from", "leaves no earlier returns to fit on; they run from %s", span)
	case first == len(dates):
		return Calendar{}, risk.OptionErrorf("from", "is after the last return; they run from %s", span)
	case end <= first:
		return Calendar{}, risk.OptionErrorf("to", "is before %s, the first date to score", data.FormatDate(dates[first]))
	}
	return s.Between(first, end)
}

// Between returns the calendar that scores the rows first, …, end−1, whatever From and To say.
func (s Schedule) Between(first, end int) (Calendar, error) {
	c := Calendar{First: first, End: end, Warmup: min(DefaultWarmup, first/2), RefitEvery: max(s.RefitEvery, 1)}
	if s.Warmup != nil {
		c.Warmup = *s.Warmup
	}
	if s.RefitEvery < 0 {
		return c, risk.OptionErrorf("refit_every", "must be at least 1")
	}
	if c.Warmup < 0 {
		return c, risk.OptionErrorf("warmup", "cannot be negative")
	}
	return c, nil
}

// RowsThrough returns the number of rows up to and including a date. A date with no time of day includes its whole day.
func RowsThrough(dates []time.Time, date time.Time) int {
	const day = 24 * time.Hour
	after := date.Add(time.Nanosecond)
	if date.Equal(date.Truncate(day)) {
		after = date.Add(day)
	}
	rows, _ := slices.BinarySearchFunc(dates, after, time.Time.Compare)
	return rows
}

// Start returns the first row that a model forecasts. Only a selector needs the warm-up.
func (c Calendar) Start(selected bool) int {
	if selected {
		return c.First - c.Warmup
	}
	return c.First
}

// Through returns the calendar of the same walk that ends at its last refit within the given number of rows.
func (c Calendar) Through(rows int) Calendar {
	c.End = rows - (rows-c.First)%c.RefitEvery
	return c
}

// after returns the first row after the given one before which a model is fitted anew.
func (c Calendar) after(row int) int {
	since := ((row-c.First)%c.RefitEvery + c.RefitEvery) % c.RefitEvery
	return row - since + c.RefitEvery
}

// refits reports whether a model is fitted anew before the given row. Every model keeps the same dates.
func (c Calendar) refits(row int) bool { return (row-c.First)%c.RefitEvery == 0 }
