package data

import (
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// Computed is a block of exposures that were computed from a panel, with rows in order of date.
type Computed struct {
	Name        string
	Standardize Standardize
	Market      bool

	Columns []string
	Dates   []time.Time
	Assets  [][]int       // for each date, the panel's assets that have a row
	Values  kernel.Matrix // NaN is missing
}

// AddComputed adds a block to p, without copying its values. It must not run while p is being read.
func (p *Panel) AddComputed(c *Computed) error {
	b := newExposureBlock(Block{Name: c.Name, Standardize: c.Standardize, Market: c.Market}, c.Columns, c.Values)
	b.timeline = make(timeline, 0, c.Values.Rows)
	if err := p.checkNames(b); err != nil {
		return err
	}
	for i, date := range c.Dates {
		when := &dating{date, p.knownFrom(date)}
		for _, asset := range c.Assets[i] {
			b.timeline = append(b.timeline, entry{when, asset, len(b.timeline)})
		}
	}
	p.blocks = append(p.blocks, b)
	return nil
}

// ViewOf returns a view of a block that is p's only one, and leaves p as it is.
func (p *Panel) ViewOf(c *Computed) (*View, error) {
	own := p.Apart()
	own.blocks = nil
	if err := own.AddComputed(c); err != nil {
		return nil, err
	}
	return own.Columns(nil)
}
