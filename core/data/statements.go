package data

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Statements is a file of financial statements, with a row for each asset, fiscal period and version.
type Statements struct {
	Name string
	Source
	PeriodColumn    string // the heading of the periods' last days
	AnnouncedColumn string // the heading of the days on which rows became public

	Lag     int   // calendar days from an announcement until the row counts
	Flows   Flows // the default is YearToDate
	YearEnd int   // the month in which fiscal years end; the default is 12

	// SafeLag is, for each fiscal quarter from the first, the calendar days from its end until a row with no
	// announcement date counts. 0 refuses such rows.
	SafeLag [4]int
}

// Reports are the statements of one block, as they became known.
type Reports struct {
	Statements // with its defaults filled in
	Items      []string
	Values     kernel.Matrix // a row for each filing, a column for each item
	Filings    [][]Filing    // by asset, in the order in which they became known
	Announced  bool          // some rows have announcement dates
}

// Filing is one version of an asset's statement for one fiscal period.
type Filing struct {
	Period  int // the panel's first period at whose close it is known
	Quarter int // counts fiscal quarters; a multiple of 4 ends a fiscal year
	Row     int // of Values
}

// EndMonth returns the last month of a fiscal quarter, as [Month] counts them.
func (r *Reports) EndMonth(quarter int) int { return 3*quarter + r.YearEnd - 1 }

// Reports returns the panel's statements, by block.
func (p *Panel) Reports() []*Reports { return p.reports }

// LoadStatements reads a block of statements. It must not run while p is being read.
func (p *Panel) LoadStatements(ctx context.Context, spec Statements) error {
	spec.Flows, spec.YearEnd = cmp.Or(spec.Flows, YearToDate), cmp.Or(spec.YearEnd, 12)
	switch {
	case !slices.Contains([]Flows{YearToDate, SingleQuarter, TrailingYear}, spec.Flows):
		return risk.OptionErrorf("flows", "%q is not %q, %q or %q", spec.Flows, YearToDate, SingleQuarter, TrailingYear)
	case spec.YearEnd < 1 || spec.YearEnd > 12:
		return risk.OptionErrorf("year_end", "%d is not a month, from 1 to 12", spec.YearEnd)
	case spec.Lag < 0 || slices.Min(spec.SafeLag[:]) < 0:
		return risk.OptionErrorf("lag", "a lag is a positive number of days")
	}
	r, index := newReader(spec.Source, "", "statements", spec.Name), indexOf(p.Assets)
	parts, err := readEach(ctx, r, func(f *fileReader) (*statementRows, error) {
		return f.readStatements(ctx, spec, index)
	})
	if err != nil {
		return err
	}
	rows, err := joinStatementRows(r.Path, parts)
	if err != nil {
		return err
	}
	r.resumeStatements(rows, p.intraday)
	p.record(r)
	spec.PeriodColumn, spec.AnnouncedColumn = rows.periodColumn, rows.announcedColumn
	reports := &Reports{Statements: spec, Items: rows.names, Values: rows.values}
	reports.Filings = make([][]Filing, len(p.Assets))
	entries, err := p.alignStatements(rows, reports, index)
	if err != nil {
		return err
	}
	for _, e := range entries {
		filing := Filing{Period: p.firstFrom(e.known), Quarter: reports.quarterOf(e.date), Row: e.row}
		reports.Filings[e.asset] = append(reports.Filings[e.asset], filing)
	}
	if err := reports.checkFlows(rows.name, p.Assets); err != nil {
		return err
	}
	if never := p.assetsWithout(entries); len(never) > 0 {
		p.warnf("%s has no statement for %s (%s)", rows.name, counted(len(never), "asset"), someOf(never))
	}
	p.reports = append(p.reports, reports)
	return nil
}

// endMonth allows for years of 52 or 53 weeks, which may end a few days into the next month.
func endMonth(end time.Time) int { return Month(end.AddDate(0, 0, -10)) }

func (r *Reports) quarterOf(end time.Time) int { return (endMonth(end) + 3 - r.YearEnd) / 3 }

// alignStatements returns the rows about the panel's assets in the order in which they became known.
func (p *Panel) alignStatements(rows *statementRows, r *Reports, index map[string]int) (timeline, error) {
	var entries timeline
	for row, name := range rows.assets {
		if name == "" {
			return nil, namelessRow(rows.origin, row)
		}
		asset, ok := index[name]
		if !ok {
			continue
		}
		public, err := r.publicFrom(rows, row, p.intraday)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{&dating{calendarDay(rows.dates[row]), p.knownFrom(public)}, asset, row})
	}
	if err := checkIdentifiers(p.assetsWithout(entries), len(entries) > 0, rows.keys, index); err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(a.asset-b.asset, a.known.Compare(b.known), a.date.Compare(b.date),
			cmp.Compare(rows.revisions[a.row], rows.revisions[b.row]), a.row-b.row)
	})
	return p.withoutRepeats(rows, entries)
}

// publicFrom checks a row's dates, and returns when it counts.
func (r *Reports) publicFrom(rows *statementRows, row int, intraday bool) (time.Time, error) {
	end, announced := calendarDay(rows.dates[row]), rows.announced[row]
	safeLag := r.SafeLag[(r.quarterOf(end)+3)%4]
	switch {
	case r.Flows == YearToDate && r.EndMonth(r.quarterOf(end)) != endMonth(end):
		return end, risk.OptionErrorf("year_end", "%s, %s has a period that ends on %s, which ends no quarter of a year "+
			`to %s; set year_end, or flows = "quarter" or "year" if fiscal years differ`,
			rows.name, rows.row(row), FormatDate(end), time.Month(r.YearEnd))
	case announced.IsZero() && safeLag == 0:
		return end, risk.OptionErrorf("safe_lag", "%s, %s has no announcement date, and a statement is not public when "+
			"its period ends; set announced_column, or safe_lag to the days after which every one is, such as 120",
			rows.name, rows.row(row))
	case announced.IsZero():
		return end.AddDate(0, 0, safeLag), nil
	case calendarDay(announced).Before(end):
		return end, fmt.Errorf("%s, %s is announced on %s, before its period ends on %s; correct it, or set "+
			"period_column and announced_column", rows.name, rows.row(row), FormatDate(announced), FormatDate(end))
	}
	r.Announced = true
	if noon := 12; !intraday && announced.Hour() >= noon { // the market may have closed
		return announced.AddDate(0, 0, max(r.Lag, 1)), nil
	}
	return announced.AddDate(0, 0, r.Lag), nil
}

// withoutRepeats keeps the first of the versions that share all their dates. A later one must agree with it, or be
// marked as a revision: vendors give those the first version's date, which would show them too early.
func (p *Panel) withoutRepeats(rows *statementRows, entries timeline) (timeline, error) {
	kept, undated := entries[:1], 0
	for _, e := range entries[1:] {
		first := kept[len(kept)-1]
		switch {
		case e.asset != first.asset || !e.date.Equal(first.date) || !e.known.Equal(first.known):
			kept = append(kept, e)
		case slices.EqualFunc(rows.values.Row(first.row), rows.values.Row(e.row), sameNumber):
		case rows.revisions[e.row] > rows.revisions[first.row]:
			undated++
		default:
			return nil, fmt.Errorf("%s has two versions of %s's statement for %s, on %s and %s, and no dates to tell "+
				"them apart; keep the first, or give each its announcement date", rows.name, rows.assets[e.row],
				FormatDate(e.date), rows.row(first.row), rows.row(e.row))
		}
	}
	if undated > 0 {
		p.warnf("%s has %s with the first version's date, left out", rows.name, counted(undated, "revised statement"))
	}
	return kept, nil
}

func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
