package core

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// labels returns those of j's one model, as it was fitted on the calendar's rows.
func (j *prepared) labels(f *Fitted) saved.Labels {
	labels := saved.Labels{FactorGroups: map[string]string{}, Industries: map[string]string{}}
	last, assets := j.calendar.End-1, j.panel.Locate(f.Assets)
	for i, group := range factorGroups(j.blocksOfFactors(), f.Model) {
		labels.FactorGroups[f.Model.Factors[i]] = group
	}
	industries := j.panel.Groups()
	for i, number := range industries.At(last, assets) {
		if number >= 0 {
			labels.Industries[f.Assets[i]] = industries.Name(number)
		}
	}
	return labels
}

// blocksOfFactors returns the block of each name under which j's one model may have been given an exposure.
func (j *prepared) blocksOfFactors() map[string]string {
	view, _ := j.panel.Columns(j.models[0].Exposures) // which planning has checked
	exposures, _ := view.At(j.calendar.End - 1)
	blocks := map[string]string{}
	if exposures == nil {
		return blocks
	}
	for _, block := range view.Given() {
		for _, candidate := range exposures.Candidates {
			if !slices.Contains(block.Candidates, candidate.Name) {
				continue
			}
			for _, name := range candidate.Columns {
				blocks[name] = block.Name
			}
		}
	}
	return blocks
}

// factorGroups returns the group of each of a model's factors.
func factorGroups(blocks map[string]string, model *risk.Model) []string {
	groups := make([]string, len(model.Factors))
	for j, name := range model.Factors {
		switch block, given := blocks[name]; {
		case name == saved.MarketGroup || !given && isMostlyOnes(model, j):
			groups[j] = saved.MarketGroup
		case given:
			groups[j] = block
		case risk.IsStatistical(name):
			groups[j] = saved.StatisticalGroup
		default:
			groups[j] = saved.OtherGroup
		}
	}
	return groups
}

// isMostlyOnes allows for thin assets, whose exposures are estimated, and for an update's slight rotation.
func isMostlyOnes(model *risk.Model, factor int) bool {
	ones := 0
	for i := range model.Size() {
		if math.Abs(model.Exposures.At(i, factor)-1) < 1e-3 {
			ones++
		}
	}
	return 2*ones > model.Size()
}
