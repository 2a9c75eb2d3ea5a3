package data

import (
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// Groups tells which industry each asset is in, date by date. It belongs to one goroutine.
type Groups struct {
	view *View // of the first industries block; nil if there is none

	// The last answer, and the exposures that it was read from.
	numbers []int
	source  *risk.Exposures
}

// Groups returns the panel's industries, by its first block of them.
func (p *Panel) Groups() Groups {
	first := slices.IndexFunc(p.blocks, func(b *block) bool { return b.Industries })
	if first < 0 {
		return Groups{}
	}
	cursors := []*cursor{{block: p.blocks[first], chosen: []int{0}}}
	return Groups{view: &View{panel: p, members: make([]bool, len(p.Assets)), cursors: cursors}}
}

// At numbers the industries of the given assets, as known at the close of a period. An asset with none has −1.
// The result is shared between calls, and must not be changed.
func (g *Groups) At(period int, assets []int) []int {
	var exposures *risk.Exposures
	if g.view != nil {
		if known, err := g.view.AtAmong(period, assets); err == nil { // or none is known yet
			exposures = known
		}
	}
	if exposures != g.source || len(assets) != len(g.numbers) {
		g.source, g.numbers = exposures, numberIndustries(exposures, len(assets))
	}
	return g.numbers
}

// Name returns the label of an industry, by its number in the last answer.
func (g *Groups) Name(industry int) string { return g.source.Candidates[0].Columns[industry] }

func numberIndustries(exposures *risk.Exposures, assets int) []int {
	numbers := slices.Repeat([]int{-1}, assets)
	if exposures == nil {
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
