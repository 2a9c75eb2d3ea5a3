package core_test

import (
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/score"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var adaptiveModel = core.Model{Name: "adaptive", Estimator: session.Choice{Name: "adaptive"}}

// The peers' figures are the best of scikit-learn's and skfolio's estimators; see docs/adaptive.md.
func TestAdaptiveBeatsTheBestPeers(t *testing.T) {
	for _, c := range []struct {
		market                    rawMarket
		from                      string
		peerLoglik, gain, peerVol float64
	}{
		{csi300, "2022-06-29", 2.7470, 0.099, 0.1107},
		{sp500, "2016-05-23", 2.8426, 0.2, 0.1216},
	} {
		t.Run(c.market.folder, func(t *testing.T) {
			from, err := data.ParseDate(c.from)
			rt.Check(t, err)
			panel := loaded(t, data.Spec{
				Returns: data.Returns{Source: c.market.source(t, "complete_log_returns.csv"), Kind: data.Log, Unscreened: true},
				Blocks:  []data.Block{{Name: "sector", Source: c.market.source(t, "sectors.csv"), Industries: true}},
			})
			comparison, err := orchestrator(t, 0).Run(t.Context(), core.Study{
				Panel: panel, Models: []core.Model{adaptiveModel}, Backtest: &backtest.Schedule{From: from, RefitEvery: 10},
			})
			rt.Check(t, err)
			s := comparison.Summaries[0]
			if s.LoglikPerAsset < c.peerLoglik+c.gain || s.MinVarVol > c.peerVol {
				t.Errorf("it scores %.4f an asset, with a minimum-variance volatility of %.4f", s.LoglikPerAsset, s.MinVarVol)
			}
			for _, family := range []score.Family{score.MinVar, score.Equal, score.Optimised} {
				rt.Near(t, "the bias of "+family.String(), s.Horizons[0].Families[family].Bias, 1, 0.2)
			}
		})
	}
}

func TestAdaptiveLeadsOnRawAShares(t *testing.T) {
	panel := aShares.load(t)
	comparison, err := orchestrator(t, 0).Run(t.Context(), core.Study{
		Panel: panel, Models: []core.Model{statisticalModel, adaptiveModel},
		Backtest: &backtest.Schedule{From: panel.Dates[len(panel.Dates)-*marketPeriods], RefitEvery: marketRefit},
	})
	rt.Check(t, err)
	if second := comparison.Summaries[1]; second.Name != "ffa" || second.AmongBest {
		t.Errorf("%s is second, by %.1f ± %.1f", second.Name, second.Difference, second.DifferenceStderr)
	}
}
