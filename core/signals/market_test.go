package signals_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/hcl"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// The markets come with a few characteristics that were made elsewhere, to 5 digits and without screening.
func TestRealMarkets(t *testing.T) {
	same := func(x float64) float64 { return x }
	type match struct {
		ours, theirs string
		convert      func(theirs float64) float64
	}
	for _, test := range []struct {
		market, file, from string
		allowed            int
		matches            []match
	}{
		{"csi300", "styles.csv", "2021", 29, []match{
			{"size", "size", math.Exp}, {"EP", "ep", same}, {"BM", "bp", same}, {"SP", "sp", same},
			{"lagretn", "reversal", same}, {"mom12", "momentum", same},
		}},
		{"a_shares", "monthly.csv.gz", "2022-12", 18, []match{
			{"size", "float_mcap", same}, {"lagretn", "ret_1m", same}, {"mom12", "mom_12_1", same},
		}},
	} {
		t.Run(test.market, func(t *testing.T) {
			t.Parallel()
			file, err := hcl.Load("testdata/"+test.market+".hcl", map[string]string{"data": rt.MarketData(t).Path})
			rt.Check(t, err)
			computed, err := core.Orchestrator{}.Characteristics(t.Context(), file.Study)
			rt.Check(t, err)
			ours, theirs := tableOf(computed, test.from), readTable(t, rt.MarketData(t, test.market, test.file).Path, test.from)
			rt.Equal(t, "the characteristics that the data allow", len(ours), test.allowed)
			wantPlausible(t, ours)

			for _, m := range test.matches {
				both, agree := 0, 0
				for at, value := range theirs[m.theirs] {
					if got, ok := ours[m.ours][at]; ok {
						if both++; math.Abs(got-m.convert(value)) <= 1e-3*max(math.Abs(got), 0.3) {
							agree++
						}
					}
				}
				t.Logf("%s: %d of %d agree", m.ours, agree, both)
				if 100*agree < 99*both || 10*both < 9*len(ours[m.ours]) {
					t.Errorf("%s has %d values; %d are there to compare, and %d agree", m.ours, len(ours[m.ours]), both, agree)
				}
			}
		})
	}
}

// wantPlausible checks what must hold in any market.
func wantPlausible(t *testing.T, values table) {
	for name, column := range values {
		if len(column) < 1000 {
			t.Errorf("%s has only %d values", name, len(column))
		}
	}
	all := func(name string) []float64 { return slices.Sorted(maps.Values(values[name])) }
	for name, mean := range map[string]float64{"beta": 1, "betad": 1, "imom": 0} { // the market is the stocks' mean
		rt.Near(t, "the mean of "+name, stat.Mean(all(name), nil), mean, 0.02)
	}
	rt.Near(t, "size_ia against size", stat.Mean(all("size_ia"), nil)/stat.Mean(all("size"), nil), 0, 1e-9)
	for name, median := range map[string]float64{"vol": 0.02, "idvol": 0.022} {
		rt.Near(t, "the median of "+name, stat.Quantile(0.5, stat.Empirical, all(name), nil), median, 0.005)
	}
	if delays := all("pricedelay"); delays[0] < 0 || delays[len(delays)-1] > 1 {
		t.Errorf("the price delay runs from %v to %v, but is a share", delays[0], delays[len(delays)-1])
	}
}
