package backtest_test

import (
	"testing"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestScheduleResolves(t *testing.T) {
	dates := rt.Dates(600)
	for _, c := range []struct {
		periods  int
		schedule backtest.Schedule
		want     []int // first, end, warm-up, periods between refits
	}{
		{600, backtest.Schedule{}, []int{250, 600, 100, 1}},
		{100, backtest.Schedule{}, []int{50, 100, 25, 1}},
		{600, backtest.Schedule{From: dates[300], To: dates[300], Warmup: new(0), RefitEvery: 5}, []int{300, 301, 0, 5}},
		{600, backtest.Schedule{From: dates[300].Add(time.Hour), To: dates[599].AddDate(1, 0, 0)}, []int{301, 600, 100, 1}},
	} {
		got, err := c.schedule.Resolve(dates[:c.periods])
		rt.Check(t, err)
		rt.Equal(t, "the calendar", []int{got.First, got.End, got.Warmup, got.RefitEvery}, c.want)
	}
}

func TestImpossibleSchedulesAreBlamed(t *testing.T) {
	dates := rt.Dates(11)
	for want, schedule := range map[string]backtest.Schedule{
		"from: leaves no earlier": {From: dates[0]},
		"from: is after the last": {From: dates[10]},
		"to: is before":           {From: dates[5], To: dates[4]},
		"warmup:":                 {Warmup: new(-1)},
		"refit_every:":            {RefitEvery: -1},
	} {
		_, err := schedule.Resolve(dates[:10])
		rt.Fails(t, err, want)
	}
}

func TestDateWithoutATimeIncludesItsWholeDay(t *testing.T) {
	day := rt.Dates(1)[0]
	hours := []time.Time{day.Add(10 * time.Hour), day.Add(11 * time.Hour), day.Add(34 * time.Hour)}
	rt.Equal(t, "rows through the day", backtest.RowsThrough(hours, day), 2)
	rt.Equal(t, "rows through ten o'clock", backtest.RowsThrough(hours, hours[0]), 1)
}
