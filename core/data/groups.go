package data

import "slices"

// Groups tells which industry each asset is in, date by date. It belongs to one goroutine.
type Groups struct {
	view *View // of the first industries block; nil if there is none
}

// Groups returns the panel's industries, by its first block of them.
func (p *Panel) Groups() Groups {
	first := slices.IndexFunc(p.blocks, func(b *block) bool { return b.Industries })
	if first < 0 {
		return Groups{}
	}
	cursors := []*cursor{{block: p.blocks[first], chosen: []int{0}}}
	return Groups{&View{panel: p, members: make([]bool, len(p.Assets)), cursors: cursors}}
}

// At numbers the industries of the given assets, as known at the close of a period. An asset with none has −1.
func (g Groups) At(period int, assets []int) []int {
	numbers := slices.Repeat([]int{-1}, len(assets))
	if g.view == nil {
		return numbers
	}
	exposures, err := g.view.AtAmong(period, assets)
	if err != nil { // none is known yet
		return numbers
	}
	for industry := range exposures.Values.Rows {
		for i, member := range exposures.Values.Row(industry) {
			if member != 0 {
				numbers[i] = industry
			}
		}
	}
	return numbers
}
