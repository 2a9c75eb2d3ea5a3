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
	b := newExposureBlock(spec, names, values)
	err := p.checkNames(b)
	if err != nil {
		return err
	}
	if b.timeline, err = p.align(rows, spec.Lag); err != nil {
		return err
	}
	filling := "models and predictors take each missing exposure as 0, after standardising"
	if spec.Standardize == AsGiven {
		filling = "models and predictors take each missing exposure as that date's median"
	}
	p.warnOfUncovered(b.timeline, rows.origin, filling)
	p.reportMissingExposures(b, names, rows.origin, filling)
	if p.stopsEarly(b.knownDates()) {
		p.warnf("%s stops on %s, well before the returns do, and its last rows hold from then on; add the later rows",
			rows.name, FormatDate(b.timeline[len(b.timeline)-1].date))
	}
	p.blocks = append(p.blocks, b)
	return nil
}

// reportMissingExposures counts the empty cells: by column in a warning, and by asset as changes.
func (p *Panel) reportMissingExposures(b *block, names []string, from origin, filling string) {
	total, byColumn, byAsset := 0, make([]int, len(names)), make([]Change, len(p.Assets))
	for _, e := range b.timeline {
		for column, value := range b.values.Row(e.row) {
			if !math.IsNaN(value) {
				continue
			}
			change := &byAsset[e.asset]
			if change.Value == 0 {
				*change = Change{
					Kind: MissingExposure, Asset: p.Assets[e.asset], From: e.date, Detail: from.name + ": " + filling,
				}
			}
			change.To = e.date
			change.Value++
			byColumn[column]++
			total++
		}
	}
	if total == 0 {
		return
	}
	var counts []string
	for column, missing := range byColumn {
		if missing > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", missing, names[column]))
		}
	}
	p.warnf("%s has %s (%s): %s", from.name, counted(total, "missing exposure"), someOf(counts), filling)
	p.Changes = append(p.Changes, slices.DeleteFunc(byAsset, func(c Change) bool { return c.Value == 0 })...)
}
