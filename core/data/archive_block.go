package data

import (
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// resumeBlock is resumeGrid for a block. If the returns are only recent, so may be the assets of an undated one.
func (r *reader) resumeBlock(rows *blockRows) {
	s := r.shelf
	if s == nil {
		return
	}
	old, dated := s.earlier, len(rows.dates) > 0
	var first time.Time
	if dated && len(old.Dates) > 0 {
		first = slices.MinFunc(rows.dates, time.Time.Compare)
		s.recent = first.After(slices.MinFunc(old.Dates, time.Time.Compare))
	}
	if dated == (len(old.Dates) > 0) && (s.recent || s.returns.recent) {
		named := indexOf(rows.assets)
		lacking := slices.DeleteFunc(sequence(len(old.Assets)), func(row int) bool {
			_, isNamed := named[old.Assets[row]]
			return isNamed && (!dated || !old.Dates[row].Before(first))
		})
		if len(lacking) > 0 {
			rows.add(old, lacking)
			r.noteArchived(len(lacking), time.Time{}, time.Time{})
		}
	}
	*s.next = Archived{
		Source: s.next.Source, Dates: rows.dates, Columns: rows.names, Values: rows.values,
		Assets: rows.assets, Labels: rows.labels,
	}
}

// add appends some of an archive's rows. A column that they lack is missing.
func (b *blockRows) add(old Archived, rows []int) {
	given := *b
	b.origin = origin{given.name, func(row int) string {
		if row >= len(given.assets) {
			return "a saved row"
		}
		return given.row(row)
	}}
	b.assets = slices.Concat(b.assets, pick(old.Assets, rows))
	if old.Dates != nil {
		b.dates = slices.Concat(b.dates, pick(old.Dates, rows))
	}
	if old.Labels != nil {
		b.labels = slices.Concat(b.labels, pick(old.Labels, rows))
		return
	}
	b.values = kernel.NewMatrix(len(b.assets), len(b.names))
	b.values.Copy(given.values)
	for column, oldColumn := range locate(b.names, old.Columns) {
		for i, row := range rows {
			value := math.NaN()
			if oldColumn >= 0 {
				value = old.Values.At(row, oldColumn)
			}
			b.values.Set(len(given.assets)+i, column, value)
		}
	}
}
