package data

import (
	"slices"

	"hyfa.dev/hyfa/internal/codec"
)

// Pass lays out all that a backtest reads of the panel, apart from its blocks. It is no stored format: only the same
// build reads it.
func (p *Panel) Pass(c *codec.Codec) {
	codec.List(c, &p.Dates, c.Date)
	codec.List(c, &p.Assets, c.String)
	c.Padded(&p.Returns)
	c.Float(&p.PeriodsPerYear)
	c.Int(&p.Absent.assets)
	codec.List(c, &p.Absent.words, c.Word)
}

// Table is a whole block of exposures or industries, aligned with a panel.
type Table struct{ block *block }

// Pass lays out all that a [View] reads of the table, and nothing of where its files are.
func (t *Table) Pass(c *codec.Codec) {
	if c.Reading() {
		t.block = &block{}
	}
	b := t.block
	c.String(&b.Name)
	c.Bool(&b.Industries)
	c.Bool(&b.Market)
	codec.Via(c, &b.Standardize, int(b.Standardize), c.Int, func(n int) Standardize { return Standardize(n) })
	codec.List(c, &b.candidates, c.String)
	c.Matrix(&b.values)
	codec.List(c, &b.labels, c.String)
	var last *dating
	codec.List(c, (*[]entry)(&b.timeline), func(e *entry) {
		if c.Present(last == nil || e.dating != last) {
			if last = e.dating; c.Reading() {
				last = &dating{}
			}
			c.Date(&last.date)
			c.Date(&last.known)
		}
		if c.Reading() {
			e.dating = last
		}
		c.Int(&e.asset)
		c.Int(&e.row)
	})
}

// Use is what a view takes from a table.
type Use struct {
	Table  Table
	Chosen []int // among its candidates; none if it only gives the panel's [Groups]
}

// Uses returns the tables behind the view and the panel's [Groups], in the panel's order.
func (v *View) Uses() []Use {
	var uses []Use
	groups := slices.IndexFunc(v.panel.blocks, func(b *block) bool { return b.Industries })
	for i, b := range v.panel.blocks {
		if at := slices.IndexFunc(v.cursors, func(c *cursor) bool { return c.block == b }); at >= 0 {
			uses = append(uses, Use{Table{b}, v.cursors[at].chosen})
		} else if i == groups {
			uses = append(uses, Use{Table: Table{b}})
		}
	}
	return uses
}

// With returns a panel of p's returns and the given tables alone, and the view that they came from.
func (p *Panel) With(uses []Use) (*Panel, *View) {
	own := p.Apart()
	own.blocks = nil
	view := &View{panel: own, members: make([]bool, len(p.Assets))}
	for _, use := range uses {
		if own.blocks = append(own.blocks, use.Table.block); len(use.Chosen) > 0 {
			view.cursors = append(view.cursors, &cursor{block: use.Table.block, chosen: use.Chosen})
		}
	}
	return own, view
}
