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

// Membership is an asset's joining an industry, or leaving all.
type Membership struct {
	Period   int // the panel's first period at whose close it is known
	Industry int // numbered in the order in which labels became known; −1 is none
}

// IndustryNames returns the names of the panel's industries blocks.
func (p *Panel) IndustryNames() (names []string) {
	for _, b := range p.blocks {
		if b.Industries {
			names = append(names, b.Name)
		}
	}
	return names
}

// Memberships returns each asset's industries in the named block, in order.
func (p *Panel) Memberships(name string) [][]Membership {
	b := p.blocks[slices.IndexFunc(p.blocks, func(b *block) bool { return b.Name == name })]
	byAsset, numbers := make([][]Membership, len(p.Assets)), map[string]int{"": -1}
	for _, e := range b.timeline {
		label := b.labels[e.row]
		if _, ok := numbers[label]; !ok {
			numbers[label] = len(numbers) - 1
		}
		byAsset[e.asset] = append(byAsset[e.asset], Membership{p.firstFrom(e.known), numbers[label]})
	}
	return byAsset
}
