package data

import (
	"slices"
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
	b := &block{
		Name: c.Name, Standardize: c.Standardize, Market: c.Market,
		candidates: c.Columns, values: c.Values, timeline: make(timeline, 0, c.Values.Rows),
	}
	if c.Market {
		b.candidates = slices.Concat([]string{marketName}, c.Columns)
	}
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

// Intraday reports whether some day has several periods.
func (p *Panel) Intraday() bool { return p.intraday }

// Fields returns the panel's fields by name, each shaped as the returns.
func (p *Panel) Fields() map[string]kernel.Matrix {
	fields := map[string]kernel.Matrix{}
	for _, f := range p.fields {
		fields[f.name] = f.values
	}
	return fields
}

// Renewed says which of the named field's values became known in their own period. The others are carried forward.
func (p *Panel) Renewed(name string) Bits {
	return p.fields[slices.IndexFunc(p.fields, func(f field) bool { return f.name == name })].renewed
}

// SeriesNames returns every name that [Panel.Series] knows.
func (p *Panel) SeriesNames() (names []string) {
	for _, s := range p.series {
		names = append(names, s.block, s.column, s.block+"."+s.column)
	}
	return unique(names)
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
