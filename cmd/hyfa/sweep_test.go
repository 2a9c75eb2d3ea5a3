package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// Its slow model takes 80 fits and three seconds, and prints a line for each.
const slowStudy = `
returns {
  path = "prices.csv"
  kind = "prices"
}
plugin "mine" { command = ["faulty-plugin"] }
model "quick" {
  estimator "ffa" { factors = 2 }
}
model "slow" {
  estimator "faulty" { fault = "slow" }
}
backtest {}
`

func TestRealRunKilledMidwayResumesToTheSameScores(t *testing.T) {
	t.Parallel()
	dir, cache := runHyfa(t, "simulate", "--assets", "40", "--periods", "160"), t.TempDir()
	rt.Check(t, os.WriteFile(filepath.Join(dir, "study.hcl"), []byte(slowStudy), 0o600))
	command := func(flags ...string) *exec.Cmd {
		cmd := exec.Command("hyfa", append([]string{"run", "study.hcl", "--workers", "1"}, flags...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HYFA_CACHE="+cache)
		return cmd
	}
	run := func(flags ...string) (scores, printed string, fits int) {
		t.Helper()
		output, err := command(flags...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return readFile(t, dir, "study.out", "scores.csv"), string(output), strings.Count(string(output), "last words")
	}
	entries := func(suffix string) []string {
		found, _ := filepath.Glob(filepath.Join(cache, "*", "*"+suffix))
		return found
	}
	want, _, all := run("--no-cache")
	rt.Equal(t, "the entries without a cache", entries(".done"), nil)

	killed := command()
	rt.Check(t, killed.Start())
	for limit := time.Now().Add(time.Minute); entries(".part") == nil && time.Now().Before(limit); {
		time.Sleep(5 * time.Millisecond)
	}
	rt.Check(t, killed.Process.Kill())
	rt.Fails(t, killed.Wait())

	scores, printed, fits := run()
	if scores != want || fits == 0 || fits >= all || !strings.Contains(printed, "1 of 2 models came from the cache") {
		t.Errorf("the resumed run took %d fits of %d; equal scores: %v\n%s", fits, all, scores == want, printed)
	}
	summary := readFile(t, dir, "study.out", "summary.json")
	scores, _, fits = run()
	rt.Equal(t, "the fits of a repeated run", fits, 0)
	rt.Equal(t, "its scores", scores, want)
	rt.Equal(t, "its summary, with the times", readFile(t, dir, "study.out", "summary.json"), summary)

	for _, entry := range entries(".done") {
		rt.Check(t, os.Truncate(entry, 1000))
	}
	scores, _, fits = run()
	rt.Equal(t, "the fits after damage", fits, all)
	rt.Equal(t, "their scores", scores, want)
}
