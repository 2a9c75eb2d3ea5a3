package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
)

// loadReturns reads a file with a row for each date and a column for each asset.
func loadReturns(ctx context.Context, spec Returns) (*Panel, error) {
	if err := spec.Kind.check(); err != nil {
		return nil, risk.Blame(err, "kind")
	}
	if n := spec.PeriodsPerYear; !(n >= 0) || math.IsInf(n, 0) {
		return nil, risk.OptionErrorf("periods_per_year", "%v is not a positive number", n)
	}
	file, err := spec.open("")
	if err != nil {
		return nil, err
	}
	dateColumn := max(0, findDateColumn(file))
	stamps, err := file.Dates(dateColumn)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(file, dateColumn)
	if err != nil {
		return nil, err
	}
	p := &Panel{Warnings: file.Warnings}
	if columns = p.withoutText(file, columns); len(columns) == 0 {
		return nil, fmt.Errorf("%s has no column of numbers; it needs one for each asset", file.Path)
	}
	p.Assets = pick(file.Header, columns)
	order, err := p.setDates(stamps, fileOrigin(file))
	if err != nil {
		return nil, err
	}
	file.Reorder(order)
	unit := table.Fractions
	if spec.Kind == Percent {
		unit = table.Percents
	}
	if p.Returns, err = file.Numbers(ctx, columns, unit); err != nil {
		return nil, err
	}
	if err := p.finishReturns(spec.Kind, fileOrigin(file)); err != nil {
		return nil, err
	}
	if spec.PeriodsPerYear > 0 {
		p.PeriodsPerYear = spec.PeriodsPerYear
	}
	return p, nil
}

// setDates sets the panel's dates and frequency, and returns the rows in order of date. Daily and slower data is
// held as calendar days, whatever time and zone its vendor stamped on it.
func (p *Panel) setDates(stamps []time.Time, from origin) ([]int, error) {
	calendar := newCalendar(stamps)
	p.intraday, p.PeriodsPerYear = calendar.isIntraday(), calendar.periodsPerYear()
	dates, order := make([]time.Time, len(stamps)), make([]int, len(stamps))
	for row, stamp := range stamps {
		if dates[row], order[row] = calendarDay(stamp), row; p.intraday {
			dates[row] = stamp.UTC()
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return dates[a].Compare(dates[b]) })
	p.Dates = pick(dates, order)
	for i := 1; i < len(order); i++ {
		if p.Dates[i].Equal(p.Dates[i-1]) {
			return nil, fmt.Errorf("%s has the date %s on both %s and %s; keep one row for each date, "+
				"with a column for each asset", from.name, FormatDate(p.Dates[i]), from.row(order[i-1]), from.row(order[i]))
		}
	}
	return order, nil
}

// finishReturns checks the numbers that p.Returns holds as they were given, and turns them into returns.
func (p *Panel) finishReturns(kind Kind, from origin) error {
	if err := p.checkKind(kind, from); err != nil {
		return err
	}
	if err := p.refuseGaps(from); err != nil {
		return err
	}
	switch values := p.Returns; kind {
	case Prices:
		if values.Rows < 2 {
			return fmt.Errorf("%s has prices on only one date, and a return takes two", from.name)
		}
		for t := values.Rows - 1; t > 0; t-- {
			row, previous := values.Row(t), values.Row(t-1)
			for i := range row {
				row[i] = math.Log(row[i] / previous[i])
			}
		}
		p.Dates, p.Returns = p.Dates[1:], values.Slice(1, values.Rows)
	case Percent:
		for i := range values.Data {
			values.Data[i] /= 100
		}
	}
	return nil
}

// refuseGaps keeps missing values from the estimators, which need complete rows. Filling them would understate risk.
func (p *Panel) refuseGaps(from origin) error {
	gaps, first := 0, ""
	for t := range p.Returns.Rows {
		for i, value := range p.Returns.Row(t) {
			if math.IsNaN(value) {
				if gaps++; gaps == 1 {
					first = fmt.Sprintf("%s on %s (%s)", p.Assets[i], FormatDate(p.Dates[t]), from.row(t))
				}
			}
		}
	}
	if gaps == 0 {
		return nil
	}
	return fmt.Errorf("%s has %s, starting with %s; gaps are not supported and are never filled, "+
		"so keep only assets and dates that have none", from.name, counted(gaps, "missing value"), first)
}

// pick returns the items at the given indexes.
func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}
