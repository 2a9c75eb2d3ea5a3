package predict

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/rank"
	"hyfa.dev/hyfa/core/risk"
)

// sections takes the cross-sections of a Setup's rows.
type sections struct {
	*Setup
	raw    *data.Raw
	engine *kernel.Engine
	room   kernel.Matrix             // features × all assets
	kept   map[int]risk.CrossSection // by step; nil if each is wanted only once
}

// at returns the k-th cross-section, without returns: the assets that can be bought and have some feature.
func (s *sections) at(k int) risk.CrossSection {
	if section, ok := s.kept[k]; ok {
		return section
	}
	row, columns := s.Rows[k], s.raw.Columns
	s.raw.MoveBefore(row)
	assets := slices.DeleteFunc(s.Market.Eligible(row), func(asset int) bool { return !hasFeature(s.raw, asset) })
	scores, work := s.room, len(columns)*len(assets)*rank.Work
	scores.Cols = len(assets)
	const together = 64 // assets whose rows stay in the cache while each of their features is read
	s.engine.Parallel(work/10, (len(assets)+together-1)/together, func(task int) {
		first := task * together
		for f, column := range columns {
			dst := scores.Row(f)[first:]
			for i, asset := range assets[first:min(first+together, len(assets))] {
				dst[i] = column.At(asset)
			}
		}
	})
	s.engine.Parallel(work, len(columns), func(f int) { standardize(scores.Row(f), columns[f]) })
	section := risk.CrossSection{Date: s.Panel.Dates[row-1], Assets: assets}
	section.Values = kernel.NewMatrix(len(assets), len(columns))
	if section.Values.Transpose(scores); s.kept != nil {
		s.kept[k] = section
	}
	return section
}

func standardize(values []float64, column data.RawColumn) {
	r := rooms.Get().(*room)
	defer rooms.Put(r)
	r.values = append(r.values[:0], values...)
	r.order.Sort(values)
	column.Standardized(values, r.values, &r.order)
}

// labels returns what the assets earned from the k-th cross-section to the next, without the bad prints known by then.
// Unlike a risk model, it keeps moves across gaps and a listing's first returns: a holder earns them.
func (s *sections) labels(k int, assets []int) []float64 {
	returns := s.returns(k, assets)
	for _, bad := range s.Tape.BadPrints {
		if bad.Known >= s.until(k) {
			break
		}
		if bad.Period < s.Rows[k] {
			continue
		}
		if i, held := slices.BinarySearch(assets, bad.Asset); held {
			returns.Set(bad.Period-s.Rows[k], i, math.NaN())
		}
	}
	return compound(returns)
}

// outcome returns what the assets really earned over the k-th forecast's span. One that stops trading keeps its last
// price, so that surviving the span is no condition of being scored.
func (s *sections) outcome(k int, assets []int) []float64 {
	if s.isCutShort(k) {
		return slices.Repeat([]float64{math.NaN()}, len(assets))
	}
	return compound(s.returns(k, assets))
}

func (s *sections) returns(k int, assets []int) kernel.Matrix {
	span := s.Market.Returns.Slice(s.Rows[k], s.until(k))
	returns := kernel.NewMatrix(span.Rows, len(assets))
	returns.Gather(span, assets)
	return returns
}

// compound returns each column's return over all its rows, or NaN if it has none.
func compound(returns kernel.Matrix) []float64 {
	total := slices.Repeat([]float64{math.NaN()}, returns.Cols)
	for t := range returns.Rows {
		for i, r := range returns.Row(t) {
			switch {
			case math.IsNaN(total[i]):
				total[i] = r
			case !math.IsNaN(r):
				total[i] += r * (1 + total[i])
			}
		}
	}
	return total
}
