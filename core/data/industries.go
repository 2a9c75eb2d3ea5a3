package data

import (
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// addIndustries adds a block with a label for each key.
func (p *Panel) addIndustries(spec Block, rows keys, labels []string) error {
	b := &block{Block: spec, candidates: []string{spec.Name}, labels: labels}
	err := p.checkNames(b)
	if err != nil {
		return err
	}
	if b.timeline, err = p.align(rows); err != nil {
		return err
	}
	var blank []string
	for _, e := range b.timeline {
		if labels[e.row] == "" {
			blank = append(blank, p.Assets[e.asset])
		}
	}
	if len(blank) == len(b.timeline) {
		return risk.OptionErrorf("column", "every asset's label in %s is blank", rows.name)
	}
	p.warnOfUncovered(b.timeline, rows.origin, "no industry is assigned")
	if blank = slices.Compact(slices.Sorted(slices.Values(blank))); len(blank) > 0 {
		p.warnf("%s has a blank label for %s (%s): no industry is assigned",
			rows.name, counted(len(blank), "asset"), someOf(blank))
	}
	p.blocks = append(p.blocks, b)
	return nil
}

// dummy returns 1 for each asset whose latest row has the label, and 0 for the others.
func (b *block) dummy(label string, latest []int) []float64 {
	values := make([]float64, len(latest))
	for asset, row := range latest {
		if row >= 0 && b.labels[row] == label {
			values[asset] = 1
		}
	}
	return values
}
