package attribution

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/internal/near"
)

// Dating says what the date of a snapshot means.
type Dating string

// The ways to date.
const (
	AtClose   Dating = "close" // the weights stood at that date's close, and first earn the next period's return
	FirstHeld Dating = "held"  // they earn that date's return, as in the files that jobs write
)

// Record is holdings over time. Undated ones are the same in every period.
type Record struct {
	*data.PositionFile
	Dating Dating
}

func (r Record) start() time.Time { return r.Snapshots[0].Date }

// firstRow returns the first row whose return a snapshot earns.
func (r Record) firstRow(dates []time.Time, snapshot time.Time) int {
	if r.Dating == FirstHeld {
		return firstRowFrom(dates, snapshot)
	}
	return backtest.RowsThrough(dates, snapshot)
}

func firstRowFrom(dates []time.Time, date time.Time) int {
	row, _ := slices.BinarySearchFunc(dates, date, time.Time.Compare)
	return row
}

// StartsBy reports whether the record is dated, and may have earned a return by the close of a date.
func (r Record) StartsBy(date time.Time) bool {
	return !r.start().IsZero() && r.firstRow([]time.Time{date}, r.start()) == 0
}

// Request is what to attribute.
type Request struct {
	Holdings  Record
	Benchmark *Record // may be nil

	From       time.Time // the first period; zero is the first that is held and has LeastHistory before it
	To         time.Time // the last
	RefitEvery int       // periods; 0 is the study's refit_every or, if it sets none, a month
}

// LeastHistory is the fewest periods that the first model is fitted on, unless a request says where to start.
const LeastHistory = 40

// ErrNoPeriods is wrapped by the error of a request that leaves nothing to attribute.
var ErrNoPeriods = errors.New("there is no period to attribute")

// Span returns the rows first, …, end−1 to attribute, and a warning if they start later than was asked.
func (r Request) Span(dates []time.Time) (first, end int, warning string, err error) {
	first, end = r.Holdings.firstRow(dates, r.Holdings.start()), backtest.RowsThrough(dates, r.To)
	reason := ""
	notBefore := func(row int, why string) {
		if row > first {
			first, reason = row, why
		}
	}
	if r.From.IsZero() {
		notBefore(LeastHistory, fmt.Sprintf("the model is fitted on at least %d earlier periods", LeastHistory))
	} else {
		notBefore(max(1, firstRowFrom(dates, r.From)), "")
	}
	if b := r.Benchmark; b != nil {
		notBefore(b.firstRow(dates, b.start()), b.Reading.Path+" starts on "+data.FormatDate(b.start()))
	}
	switch {
	case first >= end && reason != "":
		err = fmt.Errorf("%w up to %s, since %s", ErrNoPeriods, data.FormatDate(r.To), reason)
	case first >= end:
		err = fmt.Errorf("%w up to %s; the returns run from %s to %s", ErrNoPeriods,
			data.FormatDate(r.To), data.FormatDate(dates[0]), data.FormatDate(dates[len(dates)-1]))
	case reason != "":
		warning = fmt.Sprintf("the attribution starts only on %s, since %s", data.FormatDate(dates[first]), reason)
	}
	return first, end, warning, err
}

// follow takes each snapshot as it is given, halted assets too, and lets it drift until the next.
func (a *Attributor) follow(r Record) (*portfolio.Follower, error) {
	file := data.PositionFile{Snapshots: r.Snapshots, Reading: r.Reading}
	matched, err := file.Match(a.Market.Assets, "the file of returns")
	if err != nil {
		return nil, err
	}
	var snapshots []portfolio.Snapshot
	var unpriced []string
	most := 0.0
	for _, s := range matched {
		snapshots = append(snapshots, portfolio.Snapshot{
			Row: r.firstRow(a.Market.Dates, s.Date), Assets: s.Assets, Weights: s.Values,
		})
		unpriced, most = append(unpriced, s.Uncovered.Assets...), max(most, s.Uncovered.Gross())
	}
	if slices.Sort(unpriced); unpriced != nil {
		a.warnf("the study has no returns for up to %.4g%% of %s, which earns nothing in the attribution: %s",
			100*most, r.Reading.Path, near.List(slices.Compact(unpriced)))
	}
	if r.start().IsZero() {
		a.warnf("%s is undated, so the attribution gives it the same weights in every period; "+
			"if they are today's market weights, its past return is too high", r.Reading.Path)
		return a.Market.FollowFixed(snapshots[0].Holdings), nil
	}
	return a.Market.Follow(snapshots), nil
}
