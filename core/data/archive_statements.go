package data

import (
	"cmp"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// An archive of statements has two more columns than they have, which no heading can name.
var filingColumns = []string{"\tannounced", "\trevision"}

// resumeStatements is resumeBlock for statements. Files that start later than the archive, by period or by
// announcement, get its earlier rows and those of the assets that they lack.
func (r *reader) resumeStatements(rows *statementRows, intraday bool) {
	s := r.shelf
	if s == nil || len(rows.dates) == 0 {
		return
	}
	old, firstEnd := s.earlier, slices.MinFunc(rows.dates, time.Time.Compare)
	firstPublic := cmp.Or(rows.announced[0], rows.dates[0])
	for row, announced := range rows.announced {
		if public := cmp.Or(announced, rows.dates[row]); public.Before(firstPublic) {
			firstPublic = public
		}
	}
	announced := func(row int) time.Time { return time.Unix(int64(old.Values.At(row, 0)), 0).UTC() }
	isEarlier := func(row int) bool {
		return calendarDay(old.Dates[row]).Before(calendarDay(firstEnd)) ||
			!announced(row).IsZero() && dayNumber(announced(row)) < dayNumber(firstPublic)
	}
	if saved := sequence(len(old.Assets)); slices.ContainsFunc(saved, isEarlier) {
		named := indexOf(rows.assets)
		lacking := slices.DeleteFunc(saved, func(row int) bool {
			_, isNamed := named[old.Assets[row]]
			return isNamed && !isEarlier(row)
		})
		rows.add(old, lacking)
		for _, row := range lacking {
			rows.announced = append(rows.announced, announced(row))
			rows.revisions = append(rows.revisions, old.Values.At(row, 1))
		}
		r.noteArchived(len(lacking), time.Time{}, time.Time{})
	}

	columns := slices.Concat(filingColumns, rows.names)
	values := kernel.NewMatrix(len(rows.assets), len(columns))
	for row, date := range rows.announced {
		if !intraday || isMidnight(date) { // its zone is not saved
			date = calendarDay(date).Add(time.Duration(date.Hour()) * time.Hour)
		}
		copy(values.Row(row), []float64{float64(date.Unix()), rows.revisions[row]})
		copy(values.Row(row)[len(filingColumns):], rows.values.Row(row))
	}
	*s.next = Archived{Source: s.next.Source, Dates: rows.dates, Columns: columns, Values: values, Assets: rows.assets}
}
