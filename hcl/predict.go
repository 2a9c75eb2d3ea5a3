package hcl

import (
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/predict"
	"hyfa.dev/hyfa/core/session"
)

func (d *decoder) predict(b *block) {
	job := core.Prediction{Name: b.label}
	b.read(
		[]setting{
			optional("exposures", &job.Exposures, listOf(identifier)),
			optional("except", &job.Except, listOf(identifier)),
			optional("window", &job.Window, whole(1)),
			optional("from", &job.From, date),
			optional("to", &job.To, date),
			optional("rebalance_every", &job.Rebalance, periodsOrCalendar),
			optional("refit_every", &job.RefitEvery, whole(1)),
			optional("seed", &job.Seed, seed),
			optional("importance", &job.Importance, oneOf(predict.Blank, predict.Refit, predict.None)),
			optional("top", &job.Top, whole(1)),
			optional("quantiles", &job.Quantiles, whole(2)),
			optional("cost", &job.Cost, number),
			optional("market_value", &job.MarketValue, identifier),
		},
		predictors(&job.Predictors, true),
	)
	d.Study.Jobs = append(d.Study.Jobs, job)
}

// predictors describes a job's predictor blocks.
func predictors(dst *[]session.Choice, required bool) blockType {
	return blockType{name: "predictor", labelled: true, repeats: true, required: required, decode: func(b *block) {
		*dst = append(*dst, choice(b))
	}}
}
