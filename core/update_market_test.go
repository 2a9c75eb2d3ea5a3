package core_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// In these fifty days of 2021, the raw CSI 300 has listings and halts.
func TestFiftyUpdatesOfARealMarketEqualTheWalkForward(t *testing.T) {
	const first, nights = 300, 51
	panel := csi300.load(t)
	styles := data.Block{Name: "styles", Source: csi300.source(t, "styles.csv")}
	rt.Check(t, panel.LoadBlock(t.Context(), styles))
	hybrid := nightlyModel("hfa", risk.Options{"factors": 15}, "greedy")
	view, err := panel.Columns([]string{"styles"})
	rt.Check(t, err)
	hybrid.Exposures = view.Names()[:3]
	for _, model := range []core.Model{nightlyModel("adaptive", nil, ""), statisticalModel, hybrid} {
		t.Run(model.Name, func(t *testing.T) {
			t.Parallel()
			schedule := &backtest.Schedule{From: panel.Dates[first], To: panel.Dates[first+nights-1], Warmup: new(5)}
			study := core.Study{Panel: panel, Models: []core.Model{model}, Backtest: schedule}
			walk, nightly := newSpy(t), newSpy(t)
			periods := rt.Records(t, core.Orchestrator{Provider: walk, Workers: 1}, study)[0].Periods

			var last *core.Updated
			var likenesses []float64
			for night, period := range periods {
				next := updateThrough(t, core.Orchestrator{Provider: nightly, Workers: 1}, study, last, panel.Dates[first+night-1])
				rt.Equal(t, "the reason to start again", next.Restart, "")
				rt.Equal(t, "the export", []any{next.Fitted.Loglik, next.Fitted.Selected}, []any{period.FitLoglik, period.Selected})
				if last != nil {
					likenesses = append(likenesses, likenessesOf(next.Fitted, last.Fitted)...)
				}
				last = next
			}
			rt.Equal(t, "the number of models", len(nightly.models), len(walk.models))
			for i := 0; i < len(walk.models) && !t.Failed(); i++ {
				rt.Equal(t, fmt.Sprint("model ", i), nightly.models[i], walk.models[i])
			}
			slices.Sort(likenesses)
			least, hundredth, median := likenesses[0], likenesses[len(likenesses)/100], likenesses[len(likenesses)/2]
			t.Logf("cosines with the day before: least %.2f, first percentile %.2f, median %.4f", least, hundredth, median)
			rt.Equal(t, "no factor turns far, and most stand still", least > 0.6 && median > 0.99, true)
		})
	}
}

// likenessesOf returns the cosine of each statistical factor's exposures with its namesake's.
func likenessesOf(now, before *core.Fitted) (cosines []float64) {
	for j, name := range now.Model.Factors {
		was := slices.Index(before.Model.Factors, name)
		if was < 0 || !strings.HasPrefix(name, "stat_") {
			continue
		}
		var xy, xx, yy float64
		for i, asset := range now.Assets {
			if place := slices.Index(before.Assets, asset); place >= 0 {
				x, y, variance := now.Model.Exposures.At(i, j), before.Model.Exposures.At(place, was), now.Model.Specific[i]
				xy, xx, yy = xy+x*y/variance, xx+x*x/variance, yy+y*y/variance
			}
		}
		cosines = append(cosines, xy/math.Sqrt(xx*yy))
	}
	return cosines
}
