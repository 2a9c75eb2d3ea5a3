package backtest_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/backtest"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestCompareByHand(t *testing.T) {
	worse := backtest.Record{Name: "worse", Selector: "any", Candidates: []string{"a", "b"}}
	better := backtest.Record{Name: "better"}
	for i, loglik := range []float64{2, 4, 6} {
		worse.Periods = append(worse.Periods, backtest.Period{
			Loglik: loglik, Assets: 2, MinVarReturn: loglik / 100, MinVarVolatility: 0.04,
			Selected: []string{"a", "b"}[:1+i/2], Refitted: i != 1, Converged: i == 2,
		})
		better.Periods = append(better.Periods, backtest.Period{Loglik: 1.5 * loglik})
	}
	summaries := backtest.Compare([]backtest.Record{worse, {Err: errors.New("failed")}, better}, 100)
	rt.Equal(t, "the number of summaries", len(summaries), 2)
	rt.Equal(t, "the best", []any{summaries[0].Name, summaries[0].Difference}, []any{"better", 0.0})
	got := summaries[1]
	for what, pair := range map[string][2]float64{
		"the mean": {got.MeanLoglik, 4}, "its error": {got.Stderr, 2 / math.Sqrt(3)}, "per asset": {got.LoglikPerAsset, 2},
		"the difference": {got.Difference, -2}, "the paired error": {got.DifferenceStderr, 1 / math.Sqrt(3)},
		"the volatility": {got.MinVarVol, 0.2}, "the bias": {got.MinVarBias, 0.5},
	} {
		rt.Near(t, what, pair[0], pair[1], 1e-12)
	}
	rt.Equal(t, "unconverged refits", got.Unconverged, 1)
	rt.Equal(t, "the selection", *got.Selection, backtest.Selection{
		Shares: []backtest.Share{{Candidate: "a", Fraction: 1}, {Candidate: "b", Fraction: 1.0 / 3}}, Changes: 1, Refits: 2,
	})
}

func TestEqualModelsAreRarelyToldApart(t *testing.T) {
	const trials, models, periods = 100, 12, 100
	falseAlarms := 0
	for trial := range uint64(trials) {
		noise, records := rt.Normals(trial, models, periods), make([]backtest.Record, models)
		for i := range records {
			records[i].Periods = make([]backtest.Period, periods)
			for row, loglik := range noise.RawRowView(i) {
				if i == 0 {
					loglik -= 2
				}
				records[i].Periods[row].Loglik = loglik
			}
		}
		summaries := backtest.Compare(records, 1)
		rt.Equal(t, "the worse model is among the best", summaries[models-1].AmongBest, false)
		if slices.ContainsFunc(summaries[:models-1], func(s backtest.Summary) bool { return !s.AmongBest }) {
			falseAlarms++
		}
	}
	rt.Near(t, "the share of false alarms", float64(falseAlarms)/trials, 0, backtest.Significance)
}
