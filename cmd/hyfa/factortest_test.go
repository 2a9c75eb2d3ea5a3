package main

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// The script compares every figure, and fails on a difference.
func TestFactorTestsEqualTheirPeersOnRealMarkets(t *testing.T) {
	markets, python := rt.MarketData(t).Path, cmp.Or(os.Getenv("HYFA_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import pyarrow, statsmodels").Run(); err != nil {
		t.Skipf("HYFA_PYTHON or python3 must have pandas, pyarrow and statsmodels: %v", err)
	}
	script := exec.Command(python, "-B", "../../bench/factortests.py", "--hyfa", "hyfa", "--data", markets,
		"a-shares-few", "csi300", "sp500-french")
	script.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	if printed, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
}
