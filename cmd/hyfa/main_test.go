package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// TestMain puts this program in PATH twice: as hyfa itself, and as a plugin that misbehaves.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hyfa": main, "faulty-plugin": serveFaulty})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}

// runHyfa runs a command that must succeed, and returns its output folder.
func runHyfa(t *testing.T, args ...string) string {
	t.Helper()
	out := t.TempDir()
	if printed, err := exec.Command("hyfa", append(args, "--out", out)...).CombinedOutput(); err != nil {
		t.Fatalf("hyfa %q: %v\n%s", args, err, printed)
	}
	return out
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	rt.Check(t, err)
	return string(text)
}

func readJSON[T any](t *testing.T, path ...string) (value T) {
	t.Helper()
	rt.Check(t, json.Unmarshal([]byte(readFile(t, path...)), &value))
	return value
}

// summaryFile is the part of summary.json that the tests read.
type summaryFile struct {
	Ranking []string
	Models  map[string]struct {
		Days       int
		MeanLoglik float64 `json:"mean_loglik"`
		Selection  struct{ Shares map[string]float64 }
	}
	Predictions map[string]struct{ Periods int }
}
