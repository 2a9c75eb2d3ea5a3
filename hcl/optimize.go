package hcl

import "hyfa.dev/hyfa/core"

func (d *decoder) optimize(b *block) {
	job := core.Optimization{Name: b.label}
	b.read(
		append(trading(&job.Trading),
			optional("model", &job.Model, identifier),
			optional("forecasts", &job.Forecasts, identifier),
			optional("risk_aversion", &job.RiskAversion, positive),
			optional("horizon", &job.Horizon, whole(1)),
			optional("invested", &job.Invested, pointerTo(number)),
			optional("min_weight", &job.MinWeight, number),
			optional("max_weight", &job.MaxWeight, pointerTo(number)),
			optional("max_active_weight", &job.MaxActiveWeight, pointerTo(number)),
			optional("max_gross", &job.MaxGross, pointerTo(positive)),
			optional("max_turnover", &job.MaxTurnover, pointerTo(number)),
		),
		d.weights("holdings", &job.Holdings),
		d.weights("benchmark", &job.Benchmark),
		blockType{name: "expected_returns", decode: func(b *block) { job.Expected = d.expectedReturns(b) }},
		blockType{name: "limit", labelled: true, repeats: true, decode: func(b *block) {
			job.Limits = append(job.Limits, limit(b))
		}},
	)
	d.Study.Jobs = append(d.Study.Jobs, job)
}

func (d *decoder) expectedReturns(b *block) *core.ExpectedReturns {
	expected := &core.ExpectedReturns{}
	b.read(append(d.source(&expected.Source, &expected.Column),
		optional("periods", &expected.Periods, positive),
		optional("percent", &expected.Percent, boolean),
	))
	return expected
}

func limit(b *block) core.Limit {
	l, of := core.Limit{On: b.label}, "data"
	b.read([]setting{
		optional("min", &l.Min, pointerTo(number)),
		optional("max", &l.Max, pointerTo(number)),
		optional("only", &l.Only, listOf(identifier)),
		optional("of", &of, oneOf("data", "model")),
	})
	l.OfModel = of == "model"
	return l
}
