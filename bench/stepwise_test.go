package bench

import (
	"flag"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var (
	paperAssets  = flag.Int("assets", 150, "the assets of the paper's experiment 3, which has 1000")
	paperPeriods = flag.Int("periods", 400, "its periods, of which it has 4200")
	paperSeeds   = flag.Uint64("seeds", 2, "how many draws of it are tried")
)

// meanLoglik walks hfa under the model's selector, or ffa if it has none.
func meanLoglik(t *testing.T, panel *data.Panel, m core.Model, factors, days int) float64 {
	t.Helper()
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	m.Name, m.Estimator = "model", session.Choice{Name: "hfa", Options: risk.Options{"factors": factors}}
	if m.Selector == nil {
		m.Estimator.Name = "ffa"
	}
	summary, err := walk(t.Context(), core.Orchestrator{Provider: library}, panel, m, days)
	rt.Check(t, err)
	return summary.MeanLoglik
}

func TestStepwiseIsNoWorseThanGreedyOnThePapersExperiment(t *testing.T) {
	lead := 0.0
	for seed := range *paperSeeds {
		panel, err := paperPanel(simulate.PaperSpec{Experiment: 3, Assets: *paperAssets, Periods: *paperPeriods, Seed: seed})
		rt.Check(t, err)
		score := func(selector *session.Choice) float64 {
			model := core.Model{Memory: risk.Memory{HalfLife: paperHalfLife}, Selector: selector}
			return meanLoglik(t, panel, model, 13, paperDays)
		}
		ffa, stepwise := score(nil), score(&session.Choice{Name: "stepwise"})
		greedy := score(&session.Choice{Name: "greedy", Options: risk.Options{"decay": paperDecay}})
		t.Logf("seed %d, against ffa: stepwise %+.2f, greedy %+.2f", seed, stepwise-ffa, greedy-ffa)
		lead += (stepwise - greedy) / float64(*paperSeeds)
	}
	const noise = 1 // about the standard error of the lead, at the default size
	if lead < -noise {
		t.Errorf("stepwise trails greedy by %.2f a period", -lead)
	}
}

func TestStepwiseIsNoWorseThanFFAOnTheCSI300(t *testing.T) {
	returns, styles := rt.MarketData(t, "csi300", "complete_log_returns.csv"), rt.MarketData(t, "csi300", "styles.csv")
	panel, err := data.Load(t.Context(), data.Spec{
		Returns: data.Returns{Source: returns, Kind: data.Log, Unscreened: true},
		Blocks:  []data.Block{{Name: "styles", Source: styles, Standardize: data.Rank, Market: true}},
	})
	rt.Check(t, err)
	ffa := meanLoglik(t, panel, core.Model{}, 15, 200)
	stepwise := meanLoglik(t, panel, core.Model{Selector: &session.Choice{Name: "stepwise"}}, 15, 200)
	t.Logf("stepwise %.4f, ffa %.4f", stepwise, ffa)
	const stopping = 0.01 // the same model from another warm start differs by this little
	if stepwise < ffa-stopping {
		t.Errorf("stepwise scores %.3f, and ffa %.3f", stepwise, ffa)
	}
}
