package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// The script compares every figure, and fails on a difference.
func TestCrowdingEqualsItsPeerOnARealMarket(t *testing.T) {
	markets, python := rt.MarketData(t).Path, cmp.Or(os.Getenv("HYFA_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import pandas").Run(); err != nil {
		t.Skipf("HYFA_PYTHON or python3 must have pandas: %v", err)
	}
	script := exec.Command(python, "-B", "../../bench/crowding.py", "--hyfa", "hyfa", "--data", markets, "csi300-bp")
	script.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	if printed, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
}

func TestCrowdingIsTimedOnARealMarket(t *testing.T) {
	out := runHyfa(t, "run", "../../bench/crowding_sp500.hcl", "--var", "data="+filepath.ToSlash(rt.MarketData(t).Path))
	type strategy struct{ Return, Turnover float64 }
	timing := readJSON[struct {
		Timing struct {
			From   string
			Equal  strategy
			Toward strategy `json:"toward_crowded"`
		} `json:"crowding_timing"`
	}](t, out, "summary.json").Timing
	rt.Equal(t, "the first date", timing.From, "2012-01-03")
	rt.Equal(t, "the paper's timing pays, against what the docs say", timing.Toward.Return > timing.Equal.Return, false)
	rt.Equal(t, "timing trades more", timing.Toward.Turnover > timing.Equal.Turnover, true)
	header, _, _ := strings.Cut(readFile(t, out, "momentum_direction.csv"), "\n")
	rt.Equal(t, "the columns of the direction", header, "date,long_short,gbdt,lstm")
}
