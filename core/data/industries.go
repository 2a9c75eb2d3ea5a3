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
	if b.timeline, err = p.align(rows, spec.Lag); err != nil {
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
	p.warnOfLookalikes(b, rows.origin)
	p.blocks = append(p.blocks, b)
	return nil
}

// warnOfLookalikes reports labels such as "Banks" and "BANKS.", which were probably meant as one industry.
func (p *Panel) warnOfLookalikes(b *block, from origin) {
	seen, spellings := map[string]bool{"": true}, map[string]string{}
	for _, e := range b.timeline {
		label := b.labels[e.row]
		if seen[label] {
			continue
		}
		seen[label] = true
		plain := plainSpelling(label)
		if other, ok := spellings[plain]; ok {
			p.warnf("%s, %s: %q and %q count as two industries; spell them alike if they are one",
				from.name, from.row(e.row), label, other)
		}
		spellings[plain] = label
	}
}
