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
	p := &Panel{Warnings: file.Warnings, Unscreened: spec.Unscreened}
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
	switch p.Kind = kind; kind {
	case Prices:
		if p.Returns.Rows < 2 {
			return fmt.Errorf("%s has prices on only one date, and a return takes two", from.name)
		}
		p.discard(math.SmallestNonzeroFloat64, BadPrice, "zero or negative price", from)
		p.pricesToReturns()
	case Percent:
		for i := range p.Returns.Data {
			p.Returns.Data[i] /= 100
		}
		fallthrough
	case Simple:
		p.discard(-1, ImpossibleLoss, "impossibly negative return", from)
	}
	return nil
}

// pick returns the items at the given indexes.
func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

// sequence returns 0, 1, …, n−1.
func sequence(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
