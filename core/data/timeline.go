package data

import (
	"cmp"
	"fmt"
	"maps"
	"math"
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
	for i, known := range p.knownDates(dates, lag) {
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

// knownAt returns the number of entries that are known at the close of a date of the panel.
func (t timeline) knownAt(date time.Time) int {
	return sort.Search(len(t), func(i int) bool { return t[i].known.After(date) })
}

// assetsWithout returns the panel's assets that have none of the entries.
func (p *Panel) assetsWithout(entries timeline) []string {
	covered := make([]bool, len(p.Assets))
	for _, e := range entries {
		covered[e.asset] = true
	}
	var without []string
	for i, asset := range p.Assets {
		if !covered[i] {
			without = append(without, asset)
		}
	}
	return without
}

// lateAssets returns the panel's assets that have a return, with the block in use, before their first entry.
func (p *Panel) lateAssets(entries timeline) []string {
	var late []string
	seen := make([]bool, len(p.Assets))
	inUse := p.firstFrom(entries[0].known)
	for _, e := range entries {
		for t := inUse; !seen[e.asset] && t < len(p.Dates) && p.Dates[t].Before(e.known); t++ {
			if !math.IsNaN(p.Returns.At(t, e.asset)) {
				late = append(late, p.Assets[e.asset])
				break
			}
		}
		seen[e.asset] = true
	}
	return late
}

// warnOfUncovered reports the assets that lack a row, always or at first, and what stands in for it.
func (p *Panel) warnOfUncovered(entries timeline, from origin, consequence string) {
	if never := p.assetsWithout(entries); len(never) > 0 {
		p.warnf("%s has no row for %s (%s): %s", from.name, counted(len(never), "asset"), someOf(never), consequence)
		for _, asset := range never {
			p.Changes = append(p.Changes,
				Change{Kind: NoRow, Asset: asset, Value: math.NaN(), Detail: from.name + ": " + consequence})
		}
	}
	if late := p.lateAssets(entries); len(late) > 0 {
		p.warnf("%s starts late for %s (%s): until then, %s",
			from.name, counted(len(late), "asset"), someOf(late), consequence)
	}
}

func indexOf(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[name] = i
	}
	return index
}
