package data

import (
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// addExposures adds a block whose values have a row for each key and a column for each name.
func (p *Panel) addExposures(spec Block, rows keys, names []string, values kernel.Matrix) error {
	if spec.Standardize < ZScore || spec.Standardize > AsGiven {
		return risk.OptionErrorf("standardize", "%d is not ZScore, Rank or AsGiven", spec.Standardize)
	}
	if len(names) == 0 {
		return fmt.Errorf("%s has no column of numbers; labels belong in an industries block", rows.name)
	}
	b := &block{Block: spec, candidates: names, values: values}
	if spec.Market {
		b.candidates = slices.Concat([]string{marketName}, names)
	}
	err := p.checkNames(b)
	if err != nil {
		return err
	}
	if b.timeline, err = p.align(rows); err != nil {
		return err
	}
	if spec.Standardize == AsGiven {
		if err := p.refuseMissingExposures(b, names, rows.origin); err != nil {
			return err
		}
	}
	p.warnOfUncovered(b.timeline, rows.origin, "each exposure is 0")
	p.warnOfMissingExposures(b, names, rows.origin)
	p.blocks = append(p.blocks, b)
	return nil
}

// refuseMissingExposures guards exposures that are not centred, for which 0 is no neutral value.
func (p *Panel) refuseMissingExposures(b *block, names []string, from origin) error {
	const fix = "supply it, or standardize the block, which makes a missing exposure 0"
	if uncovered := append(p.assetsWithout(b.timeline), p.lateAssets(b.timeline)...); len(uncovered) > 0 {
		return risk.OptionErrorf("standardize", "%s lacks a row, always or at first, for %s (%s); %s",
			from.name, counted(len(uncovered), "asset"), someOf(uncovered), fix)
	}
	for _, e := range b.timeline {
		if column := slices.IndexFunc(b.values.Row(e.row), math.IsNaN); column >= 0 {
			return risk.OptionErrorf("standardize", "%s: the exposure of %s is missing; %s",
				from.cell(e.row, names[column]), p.Assets[e.asset], fix)
		}
	}
	return nil
}

func (p *Panel) warnOfMissingExposures(b *block, names []string, from origin) {
	total := 0
	var counts []string
	for column, name := range names {
		missing := 0
		for _, e := range b.timeline {
			if math.IsNaN(b.values.At(e.row, column)) {
				missing++
			}
		}
		if total += missing; missing > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", missing, name))
		}
	}
	if total > 0 {
		p.warnf("%s has %s (%s): each is 0 after standardising",
			from.name, counted(total, "missing exposure"), someOf(counts))
	}
}

// exposure returns one candidate's standardised values, given each asset's latest row, or −1 if it has none.
func (b *block) exposure(candidate int, latest []int) []float64 {
	column := candidate
	if b.Market {
		if column--; column < 0 {
			return slices.Repeat([]float64{1}, len(latest))
		}
	}
	values := make([]float64, len(latest))
	for asset, row := range latest {
		if values[asset] = math.NaN(); row >= 0 {
			values[asset] = b.values.At(row, column)
		}
	}
	b.Standardize.apply(values)
	return values
}
