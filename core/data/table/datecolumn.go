package table

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"hyfa.dev/hyfa/core/risk"
)

// IsDates reports whether a column holds dates, with perhaps a slip among them.
func (t *Table) IsDates(column int) bool {
	rows, dates := min(len(t.rows), sampled), 0
	for row := range rows {
		if isDate(t.cell(row, column)) {
			dates++
		}
	}
	return 2*dates >= rows
}

// Dates returns a column of dates, each in the zone that it was written in, or else in UTC.
// The order of day, month and year is the only one that fits the whole column.
// In a column of years, each stands for its last day.
func (t *Table) Dates(column int) ([]time.Time, error) {
	dates, err := t.CodedDates(column)
	return dates.Rows(), err
}

// CodedDates is Dates with one value for each distinct cell. Two spellings of a date are two values.
func (t *Table) CodedDates(column int) (Coded[time.Time], error) {
	cells := t.codedCells(column)
	if !slices.ContainsFunc(cells.Values, func(cell string) bool { return !isYear(cell) }) {
		for i := range cells.Values {
			cells.Values[i] += "-12"
		}
	}
	return t.parseColumn(column, cells)
}

// EndDates is Dates for the ends of intervals. One that is open, as a missing value or the year 9999, ends in 2199.
func (t *Table) EndDates(column int) ([]time.Time, error) {
	cells := t.codedCells(column)
	for i, cell := range cells.Values {
		if isMissing(cell) || cell == "NaT" || strings.Contains(cell, "9999") {
			cells.Values[i] = fmt.Sprint(lastYear, "-12-31")
		}
	}
	dates, err := t.parseColumn(column, cells)
	return dates.Rows(), err
}

// IsOpenEnd reports whether [Table.EndDates] found no date.
func IsOpenEnd(date time.Time) bool { return date.Year() == lastYear }

func (t *Table) parseColumn(column int, coded Coded[string]) (Coded[time.Time], error) {
	cells := coded.Values
	var fitting, furthest []time.Time
	var fittingOrder dateOrder
	for _, order := range t.possibleOrders(cells) {
		dates := parseDates(cells, order)
		if len(dates) > len(furthest) {
			furthest = dates
		}
		if len(dates) < len(cells) {
			continue
		}
		for i := range fitting {
			if !fitting[i].Equal(dates[i]) {
				return Coded[time.Time]{}, risk.Blame(t.cellErrorf(coded.FirstRow(i), column,
					"%q may be %s or %s; set date_format = %q or %q", cells[i],
					fitting[i].Format(time.DateOnly), dates[i].Format(time.DateOnly), fittingOrder, order), "date_format")
			}
		}
		fitting, fittingOrder = dates, order
	}
	if fitting == nil {
		return Coded[time.Time]{}, t.notDate(coded.FirstRow(len(furthest)), column, cells[len(furthest)])
	}
	if slices.ContainsFunc(cells, dependsOnOrder) && !slices.ContainsFunc(cells, hasLetter) {
		t.DateFormat = string(fittingOrder)
	}
	return Coded[time.Time]{fitting, coded.Codes}, nil
}

func (t *Table) notDate(row, column int, cell string) error {
	if isDate(cell) {
		return risk.Blame(t.cellErrorf(row, column, "%q has its day, month and year in another order "+
			"than date_format or the dates above it; use one order throughout", cell), "date_format")
	}
	if len(cell) == 5 && isDigits(cell) {
		return t.cellErrorf(row, column, "%s may be a spreadsheet's count of days; format the column as dates "+
			"and save it again", cell)
	}
	return t.cellErrorf(row, column, "%.40q is not a date; write it like 2024-12-31", cell)
}

// possibleOrders returns the orders that a column may have.
func (t *Table) possibleOrders(cells []string) []dateOrder {
	first := cells[0]
	parts, _ := dateParts(strings.TrimSuffix(first, clockPattern.FindString(first)))
	switch {
	case t.options.DateFormat != "":
		return []dateOrder{dateOrder(t.options.DateFormat)}
	case !slices.ContainsFunc(cells, dependsOnOrder):
		return dateOrders[:1]
	case len(parts) != 3 || len(parts[0]) == 4:
		return dateOrders
	case strings.HasPrefix(first, parts[0]+"."+parts[1]+"."), !strings.Contains(first, ":") && hasLetter(first):
		return []dateOrder{"dmy"} // by custom, in 03.04.2021 and 03-Apr-21
	}
	return dateOrders
}

// dependsOnOrder is false for a date that starts with its year, which spares long tables two more readings.
func dependsOnOrder(cell string) bool { return len(cell) < 4 || !isDigits(cell[:4]) }

func hasLetter(cell string) bool {
	return strings.ContainsFunc(cell, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
}

// parseDates returns the dates of cells, up to the first that is none.
func parseDates(cells []string, order dateOrder) []time.Time {
	dates := make([]time.Time, 0, len(cells))
	for _, cell := range cells {
		date, ok := parseDate(cell, order)
		if !ok {
			break
		}
		dates = append(dates, date)
	}
	return dates
}
