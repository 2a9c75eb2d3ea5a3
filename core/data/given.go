package data

import (
	"iter"
	"slices"
	"time"
)

// Given is a block of exposures or industries as it was read, before any standardising.
type Given struct {
	Block
	Candidates []string // those that the view has
	Rows       iter.Seq[GivenRow]
}

// GivenRow is what a block says of one asset on one date. Rows come in the order in which they became known.
type GivenRow struct {
	Asset  int       // in the panel
	Date   time.Time // zero if the block is not dated
	Period int       // the first at whose close it is known, which may lie past the panel's last
	Values []float64 // of exposures: one for each candidate, until the next row comes
	Label  string    // of industries
}

// Given returns the blocks behind the view, and that behind the panel's [Groups].
func (v *View) Given() []Given {
	cursors := slices.Clip(v.cursors)
	if groups := v.panel.Groups().view; groups != nil &&
		!slices.ContainsFunc(cursors, func(c *cursor) bool { return c.block == groups.cursors[0].block }) {
		cursors = append(cursors, groups.cursors[0])
	}
	var blocks []Given
	for _, c := range cursors {
		blocks = append(blocks, Given{c.Block, pick(c.candidates, c.chosen), v.panel.rowsOf(c.block, c.chosen)})
	}
	return blocks
}

func (p *Panel) rowsOf(b *block, chosen []int) iter.Seq[GivenRow] {
	return func(yield func(GivenRow) bool) {
		at := cursor{block: b, latest: make([]int, len(p.Assets))}
		var row GivenRow
		for i, e := range b.timeline {
			for row.Period < len(p.Dates) && e.known.After(p.Dates[row.Period]) {
				row.Period++
			}
			row.Asset, row.Date, row.Values, at.latest[e.asset] = e.asset, e.date, row.Values[:0], i
			if b.Industries {
				row.Label = b.labels[e.row]
			} else {
				for _, candidate := range chosen {
					row.Values = append(row.Values, at.given(candidate, e.asset))
				}
			}
			if !yield(row) {
				return
			}
		}
	}
}

// Locate returns the column of each named asset, or −1.
func (p *Panel) Locate(assets []string) []int { return locate(assets, p.Assets) }
