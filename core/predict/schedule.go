package predict

import (
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/signals"
)

// Schedule sets the rows before which a cross-section is taken. The last may be one past the market's.
// By default they follow the features' new rows or, if none is dated, are every period.
// None is taken while no asset that can be bought has a feature.
func (s *Setup) Schedule(given factortest.Schedule) {
	raw := s.Features.Raw()
	first := max(raw.First(), 1) // nothing trades before its first return
	var news news
	for row := first; row <= len(s.Panel.Dates); row++ {
		raw.MoveBefore(row)
		var due bool
		if given == (factortest.Schedule{}) {
			due = !raw.Dated() || news.due(raw, s, row) || row == first
		} else {
			due = given.Due(s.Panel, first, row)
		}
		if due && slices.ContainsFunc(s.Market.Eligible(row), func(asset int) bool { return hasFeature(raw, asset) }) {
			s.Rows = append(s.Rows, row)
		}
	}
}

func hasFeature(raw *data.Raw, asset int) bool {
	return slices.ContainsFunc(raw.Columns, func(c data.RawColumn) bool { return c.Has(asset) })
}

// news follows the features' rows as they come in. A few rows, such as a filing or a halted stock's last of the month,
// must not start a cross-section: labels would span anything from a day to a month.
type news struct {
	entries [][]int   // as of the last new rows
	renewed time.Time // when a block last had new rows for most of its assets
	waiting bool      // rows have come since the last cross-section
}

// due reports whether a block has just been renewed. If none has for a year, rows wait for the end of their month.
func (n *news) due(raw *data.Raw, s *Setup, row int) bool {
	now, due := s.Panel.Dates[row-1], false
	if slices.ContainsFunc(raw.Columns, data.RawColumn.Fresh) {
		entries, assets := raw.Entries(), s.Market.Eligible(row)
		for b, latest := range entries {
			before := slices.Repeat([]int{-1}, len(latest))
			if n.entries != nil {
				before = n.entries[b]
			}
			due, entries[b] = due || isRenewal(before, latest, assets), slices.Clone(latest)
		}
		n.entries, n.waiting = entries, true
	}
	if due {
		n.renewed = now
	} else {
		due = n.waiting && now.After(n.renewed.AddDate(1, 0, 0)) && signals.EveryMonth.Opens(s.Panel, row)
	}
	n.waiting = n.waiting && !due
	return due
}

// isRenewal reports whether new rows have come for half of the assets, or for half of those that had one.
func isRenewal(before, after, assets []int) bool {
	var had, replaced, added int
	for _, asset := range assets {
		switch changed := after[asset] != before[asset]; {
		case before[asset] >= 0 && changed:
			had, replaced = had+1, replaced+1
		case before[asset] >= 0:
			had++
		case changed:
			added++
		}
	}
	return 2*replaced >= max(had, 1) || 2*(replaced+added) >= max(len(assets), 1)
}

// spans returns the periods from each cross-section to the next, ascending. There must be two cross-sections.
func (s *Setup) spans() (spans []int) {
	for k, row := range s.Rows[1:] {
		spans = append(spans, row-s.Rows[k])
	}
	slices.Sort(spans)
	return spans
}

// StopWhenStale ends the scores a usual span after the last cross-section, if the returns go on for far longer.
func (s *Setup) StopWhenStale() {
	spans, last := s.spans(), s.Rows[len(s.Rows)-1]
	if s.Stale = s.End-last > 2*slices.Max(spans); s.Stale {
		s.End = last + spans[len(spans)/2]
	}
}

// Uneven returns the shortest and the longest span, and whether many are far from the usual one.
func (s *Setup) Uneven() (shortest, longest int, uneven bool) {
	spans := s.spans()
	shortest, longest, usual := spans[0], spans[len(spans)-1], spans[len(spans)/2]
	odd := slices.DeleteFunc(slices.Clone(spans), func(span int) bool { return usual < 2*span && span < 2*usual })
	return shortest, longest, len(odd) > 1 && 8*len(odd) > len(spans)
}
