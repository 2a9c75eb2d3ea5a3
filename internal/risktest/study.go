package risktest

import (
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Study returns a backtest, over the panel's last periods, of adaptive, the factor analyses, ols and two selectors.
func Study(panel *data.Panel, scored int) core.Study {
	four := func(name string) session.Choice {
		return session.Choice{Name: name, Options: risk.Options{"factors": 4}}
	}
	return core.Study{
		Panel:    panel,
		Backtest: &backtest.Schedule{From: panel.Dates[len(panel.Dates)-scored], Warmup: new(3)},
		Models: []core.Model{
			{Name: "adaptive", Estimator: session.Choice{Name: "adaptive"}},
			{Name: "fa", Estimator: four("fa")},
			{Name: "ffa", Estimator: four("ffa"), Memory: risk.Memory{Window: 50}},
			{Name: "hfa", Estimator: four("hfa"), Memory: risk.Memory{HalfLife: 30}},
			{Name: "greedy", Estimator: four("hfa"), Selector: &session.Choice{Name: "greedy"}},
			{Name: "exhaustive", Estimator: session.Choice{Name: "ols"}, Selector: &session.Choice{Name: "exhaustive"}},
		},
	}
}

// Records runs a study, and returns its records without their times, so that two runs can be compared.
func Records(t testing.TB, o core.Orchestrator, study core.Study) []backtest.Record {
	t.Helper()
	comparison, err := o.Run(t.Context(), study)
	Check(t, err)
	for i := range comparison.Records {
		comparison.Records[i].Seconds = 0
	}
	return comparison.Records
}
