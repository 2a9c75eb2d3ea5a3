package hcl

import (
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/crowding"
)

func (d *decoder) crowding(b *block) {
	job := core.Crowding{Name: b.label}
	settings := []setting{
		required("factor", &job.Factor, oneOrMoreNames),
		optional("exclude", &job.Exclude, oneOrMoreNames),
		optional("quantiles", &job.Quantiles, whole(2)),
		optional("window", &job.Window, whole(3)),
		optional("min_listed", &job.MinListed, pointerTo(whole(0))),
		optional("history", &job.History, whole(3)),
		optional("min_history", &job.MinHistory, whole(3)),
		optional("threshold", &job.Threshold, positive),
		optional("cost", &job.Cost, pointerTo(number)),
		optional("seed", &job.Seed, seed),
	}
	for i, valuation := range crowding.UsualValuations {
		settings = append(settings, optional(valuation.Setting, &job.Valuations[i], identifier))
	}
	b.read(settings, predictors(&job.Predictors, false))
	d.Study.Jobs = append(d.Study.Jobs, job)
}

func oneOrMoreNames(value cty.Value) ([]string, error) {
	if isSequence(value) {
		return listOf(identifier)(value)
	}
	name, err := identifier(value)
	return []string{name}, err
}
