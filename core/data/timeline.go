package data

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"time"

	"hyfa.dev/hyfa/core/risk"
)

// keys say which asset each row of a block is about, and as of when.
type keys struct {
	origin
	dates  []time.Time // nil if the rows hold at all times
	assets []string
}

// entry is a row of a block that is about one of the panel's assets.
type entry struct {
	*dating     // shared with its neighbours, since daily rows of a whole market come to millions
	asset   int // in the panel
	row     int // in the block
}

type dating struct {
	date  time.Time // as it was given; zero if the block is not dated
	known time.Time // the earliest date of the panel that may see it
}

func (d *dating) compare(other *dating) int {
	return cmp.Or(d.known.Compare(other.known), d.date.Compare(other.date))
}

// timeline is a block's entries, in the order in which they became known.
type timeline []entry

// align matches rows with the panel's assets and dates. It ignores those about other assets.
func (p *Panel) align(rows keys, lag int) (timeline, error) {
	if lag < 0 || lag > 0 && rows.dates == nil {
		return nil, risk.OptionErrorf("lag", "a lag is a positive number of days, and needs dated rows in %s", rows.name)
	}
	index := indexOf(p.Assets)
	entries := make(timeline, 0, len(rows.assets))
	when, datings := &dating{}, map[time.Time]*dating{}
	next := 0 // files mostly keep the order of the returns, which spares the look-up
	for row, name := range rows.assets {
		if name == "" {
			return nil, namelessRow(rows.origin, row)
		}
		asset, ok := next, next < len(p.Assets) && p.Assets[next] == name
		if !ok {
			if asset, ok = index[name]; !ok {
				continue
			}
		}
		if rows.dates != nil && rows.dates[row] != when.date { // not Equal: the zone decides the day
			if when = datings[rows.dates[row]]; when == nil {
				when = &dating{date: rows.dates[row]}
				datings[when.date] = when
			}
		}
		entries, next = append(entries, entry{when, asset, row}), asset+1
	}
	dates := slices.Collect(maps.Keys(datings))
	for i, known := range p.knownDates(rows.name, dates, lag) {
		datings[dates[i]].known = known
	}
	entries.sort()
	for i := 1; i < len(entries); i++ {
		if a, b := entries[i-1], entries[i]; a.asset == b.asset && a.date.Equal(b.date) {
			return nil, repeatedRow(rows, a, b)
		}
	}
	return entries, checkIdentifiers(p.assetsWithout(entries), len(entries) > 0, rows, index)
}

// sort gathers each date's entries first, since a file in order of assets would take a comparison sort far longer.
func (t timeline) sort() {
	compare := func(a, b entry) int {
		if a.dating != b.dating {
			if order := a.compare(b.dating); order != 0 {
				return order
			}
		}
		return cmp.Or(a.asset-b.asset, a.row-b.row)
	}
	if slices.IsSortedFunc(t, compare) {
		return
	}
	byDate := map[*dating]timeline{}
	for _, e := range t {
		byDate[e.dating] = append(byDate[e.dating], e)
	}
	t = t[:0]
	for _, when := range slices.SortedFunc(maps.Keys(byDate), (*dating).compare) {
		slices.SortFunc(byDate[when], compare)
		t = append(t, byDate[when]...)
	}
	slices.SortFunc(t, compare) // one instant may have been written in two zones
}

func namelessRow(from origin, row int) error {
	return fmt.Errorf("%s, %s names no asset; complete it or remove it", from.name, from.row(row))
}

func repeatedRow(rows keys, a, b entry) error {
	places := fmt.Sprintf("on both %s and %s", rows.row(a.row), rows.row(b.row))
	if rows.dates == nil {
		return fmt.Errorf(`%s has %s %s; keep one, or date the rows in a column headed "date"`,
			rows.name, rows.assets[a.row], places)
	}
	return fmt.Errorf("%s has %s for %s %s; keep one", rows.name, rows.assets[a.row], FormatDate(a.date), places)
}

// knownDates returns each date on which entries became known.
func (t timeline) knownDates() (dates []time.Time) {
	for at := 0; at < len(t); at = t.knownAt(t[at].known) {
		dates = append(dates, t[at].known)
	}
	return dates
}

// knownAt returns the number of entries that are known at the close of a date of the panel.
func (t timeline) knownAt(date time.Time) int {
	return sort.Search(len(t), func(i int) bool { return t[i].known.After(date) })
}
