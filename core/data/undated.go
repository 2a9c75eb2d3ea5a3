package data

import (
	"context"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data/table"
)

// readUndated reads a field with a row for each asset, which holds at all times. A date becomes a number, 20240131.
func (f *fileReader) readUndated(ctx context.Context, assets map[string]int) (*piece, error) {
	f.Layout = Static
	rows := &blockRows{}
	assetColumn, err := f.findAssets(rows, assets)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(f.file, assetColumn)
	if err != nil {
		return nil, err
	}
	var column int
	if dated := slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return !f.holdsDays(c) }); len(dated) > 0 &&
		f.Column == "" {
		numbers, _ := withoutText(f.file, columns, table.Fractions)
		columns = slices.Compact(slices.Sorted(slices.Values(append(dated, numbers...))))
		column, err = f.chooseField(content{}, pick(f.Header, columns))
		column = columns[column]
	} else {
		column, err = f.chooseColumn(content{}, columns)
	}
	if err != nil {
		return nil, err
	}
	values, err := f.numbersOrDays(ctx, column)
	coded, always := f.file.CodedText(assetColumn), time.Date(1800, time.January, 1, 0, 0, 0, 0, time.UTC)
	return &piece{
		origin: fileOrigin(f.file), dates: []time.Time{always}, assets: coded.Values, values: columnOf(values),
		dateCodes: make([]int32, len(values)), assetCodes: coded.Codes,
	}, err
}

// holdsDays is true of dates with separators. Those without are numbers already.
func (f *fileReader) holdsDays(column int) bool {
	return f.file.IsDates(column) && slices.ContainsFunc(f.file.Text(column), func(cell string) bool {
		return len(cell) >= len("1/1/20") && isSeparated(cell[1:])
	})
}

func isSeparated(cell string) bool {
	marks := 0
	for _, r := range cell {
		if r < '0' || r > '9' {
			marks++
		}
	}
	return marks >= 2
}

func (f *fileReader) numbersOrDays(ctx context.Context, column int) ([]float64, error) {
	if !f.holdsDays(column) {
		return f.file.Series(ctx, column, table.Fractions)
	}
	dates, err := f.file.EndDates(column)
	values := make([]float64, len(dates))
	for row, date := range dates {
		if values[row] = float64(10000*date.Year() + 100*int(date.Month()) + date.Day()); table.IsOpenEnd(date) {
			values[row] = math.NaN()
		}
	}
	return values, err
}
