package signals_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/hcl"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// BenchmarkAShares screens the A-shares and computes a block, on one CPU.
func BenchmarkAShares(b *testing.B) {
	market, err := hcl.Load("testdata/a_shares.hcl", map[string]string{"data": rt.MarketData(b).Path})
	rt.Check(b, err)
	panel, err := data.Load(b.Context(), market.Study.Data)
	rt.Check(b, err)
	run := func(name string, study core.Study) {
		study.Panel = panel
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := core.Orchestrator{Workers: 1}.Characteristics(b.Context(), study)
				rt.Check(b, err)
			}
		})
	}
	runDaily := func(name, formulas string) {
		file, err := hcl.Load(filepath.Join(files{"study.hcl": daily(formulas)}.write(b), "study.hcl"), nil)
		rt.Check(b, err)
		run(name, file.Study)
	}
	run("library", market.Study)
	runDaily("daily", `a = mean(returns, 20)
		b = std(returns, 60)
		c = highest(returns, 20)
		d = compound(returns, 120)
		e = slope(returns, market, 250)
		f = correlation(returns, market, 60)
		g = rank(returns)
		h = neutralize(returns, industry)`)
	for _, window := range []int{5, 50, 500} {
		runDaily(fmt.Sprint("window=", window), fmt.Sprintf("x = std(returns, periods(%d, 3))", window))
	}
}
