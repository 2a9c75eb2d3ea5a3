package data

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
)

// What vendors call the columns of statements, as plainHeading spells it, best first.
var (
	periodHeadings = strings.Fields("periodend enddate statdate datadate accper reportperiod fiscalperiodend " +
		"fiscaldateending periodending period 报告期 报告日 会计期间 统计截止日期 截止日期")
	announcedHeadings = strings.Fields("fanndate actualanndt anndate anndt announced announcedate announcementdate " +
		"pubdate publishdate infodate noticedate filingdate filed rdq 实际公告日期 公告日期")
	revisionHeadings = strings.Fields("updateflag")
)

// statementRows is what files give to a block of statements. Its dates are the periods' ends.
type statementRows struct {
	*blockRows
	announced []time.Time // zero where a row has none
	revisions []float64   // higher for a row that its vendor marks as revised

	periodColumn, announcedColumn string
}

func (f *fileReader) readStatements(
	ctx context.Context, spec Statements, assets map[string]int,
) (*statementRows, error) {
	announcements, err := f.findAnnouncements(spec.AnnouncedColumn)
	if err != nil {
		return nil, err
	}
	if err := f.findPeriods(spec.PeriodColumn, announcements); err != nil {
		return nil, err
	}
	rows := &statementRows{
		blockRows: &blockRows{origin: fileOrigin(f.file)}, periodColumn: f.Header[f.dateColumn],
		announced: make([]time.Time, f.file.Len()), revisions: make([]float64, f.file.Len()),
	}
	if rows.dates, err = f.file.Dates(f.dateColumn); err != nil {
		return nil, err
	}
	for _, column := range slices.Backward(announcements) {
		dates, err := f.file.EndDates(column)
		if err != nil {
			return nil, err
		}
		for row, date := range dates {
			if !table.IsOpenEnd(date) {
				rows.announced[row] = date
			}
		}
		rows.announcedColumn = f.Header[column]
	}
	revision := findHeading(f.Header, revisionHeadings)
	if revision >= 0 {
		if rows.revisions, err = f.file.Series(ctx, revision, table.Flags); err != nil {
			return nil, err
		}
	}
	f.Layout = Long
	assetColumn, err := f.findAssets(rows.blockRows, assets)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(f.file, append(announcements, f.dateColumn, assetColumn, revision)...)
	if err != nil {
		return nil, err
	}
	columns = f.numberColumns(columns, table.Fractions)
	rows.names = pick(f.Header, columns)
	rows.values, err = f.file.Numbers(ctx, columns, table.Fractions)
	return rows, err
}

// findAnnouncements returns the columns of announcement dates, best first. Each fills the blanks of those before it.
func (f *fileReader) findAnnouncements(named string) (columns []int, err error) {
	if named != "" {
		column, err := findNamed(f.file.Path, f.Header, "announced_column", named)
		return []int{column}, err
	}
	for _, heading := range announcedHeadings {
		if column := findHeading(f.Header, []string{heading}); column >= 0 {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// findPeriods makes the periods' ends the file's dates.
func (f *fileReader) findPeriods(named string, announcements []int) (err error) {
	if named != "" {
		f.dateColumn, err = findNamed(f.file.Path, f.Header, "period_column", named)
	} else if column := findHeading(f.Header, periodHeadings); column >= 0 {
		f.dateColumn = column
	}
	if err == nil && (f.dateColumn < 0 || slices.Contains(announcements, f.dateColumn)) {
		err = risk.OptionErrorf("period_column", "set period_column to the column of %s that holds the last day of "+
			"each fiscal period: %s", f.file.Path, someOf(f.Header))
	}
	f.DateColumn = ""
	return err
}

func joinStatementRows(name string, parts []*statementRows) (all *statementRows, err error) {
	all = &statementRows{periodColumn: parts[0].periodColumn}
	var blocks []*blockRows
	for _, part := range parts {
		blocks, all.announcedColumn = append(blocks, part.blockRows), cmp.Or(all.announcedColumn, part.announcedColumn)
		all.announced, all.revisions = append(all.announced, part.announced...), append(all.revisions, part.revisions...)
	}
	all.blockRows, err = joinBlockRows(name, blocks)
	return all, err
}
