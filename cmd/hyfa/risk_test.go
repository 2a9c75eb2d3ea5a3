package main

import (
	"path/filepath"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestTheExampleHoldingsAddUp(t *testing.T) {
	t.Parallel()
	const examples = "../../examples"
	model := runHyfa(t, "fit", filepath.Join(examples, "compare.hcl"), "--model", "hybrid")
	out := runHyfa(t, "risk", model, filepath.Join(examples, "data/portfolio/holdings.csv"),
		"--benchmark", filepath.Join(examples, "data/portfolio/benchmark.csv"))
	type lines []map[string]any
	found := readJSON[struct {
		ActiveRisk              float64 `json:"active_risk"`
		FactorGroups            lines   `json:"factor_groups"`
		Factors, Groups, Assets lines
		Attribution             struct {
			Periods           int
			Benchmark, Active struct{ Return float64 }
			Factors, Assets   lines
		}
	}](t, out, "risk.json")
	addUp := func(column string, want float64, tables ...lines) {
		for _, table := range tables {
			sum := 0.0
			for _, line := range table {
				sum += line[column].(float64)
			}
			rt.Near(t, "the sum of "+column, sum, want, 1e-13)
		}
	}
	past := found.Attribution
	addUp("active_risk", found.ActiveRisk, found.FactorGroups, found.Factors, found.Groups, found.Assets)
	addUp("active_return", past.Active.Return, past.Factors, past.Assets)

	// The benchmark's weights are the index's on three dates, so only their drift can give its return.
	index := readMatrix(t, examples, "data/market/index.csv").RawMatrix().Data
	last := len(index) - 1
	rt.Near(t, "the benchmark's return", past.Benchmark.Return, index[last]/index[last-past.Periods]-1, 1e-5)
}
