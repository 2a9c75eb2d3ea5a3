package data

import (
	"math"
	"slices"
	"time"
)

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

// matchAssets returns the panel's index of each name, or −1, and reports the panel's assets that none names.
func (p *Panel) matchAssets(names []string, path, consequence string) ([]int, error) {
	index, matches := indexOf(p.Assets), slices.Repeat([]int{-1}, len(names))
	var entries timeline
	for i, name := range names {
		if asset, ok := index[name]; ok {
			matches[i], entries = asset, append(entries, entry{dating: &dating{}, asset: asset})
		}
	}
	rows := keys{origin: origin{path, func(int) string { return "among its assets," }}, assets: names}
	if err := checkIdentifiers(p.assetsWithout(entries), len(entries) > 0, rows, index); err != nil {
		return nil, err
	}
	p.warnOfUncovered(entries, rows.origin, consequence)
	return matches, nil
}

// stopsEarly reports whether a file's next rows are evidently missing, given when each of its dates became known.
func (p *Panel) stopsEarly(dates []time.Time) bool {
	if len(dates) < 3 {
		return false
	}
	longest := 5 * day // a holiday may be yet to come
	for i, date := range dates[1:] {
		longest = max(longest, date.Sub(dates[i]))
	}
	return p.Dates[len(p.Dates)-1].Sub(dates[len(dates)-1]) > 2*longest
}
