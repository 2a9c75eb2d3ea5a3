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
	testscript.Main(awayFromHome{m}, map[string]func(){
		"hyfa": main, "faulty-plugin": serveFaulty, "gated-plugin": serveGated,
	})
}

// awayFromHome runs tests with an empty cache and no plugin folder, in place of the user's own.
type awayFromHome struct{ *testing.M }

func (m awayFromHome) Run() int {
	dir, err := os.MkdirTemp("", "hyfa-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("HYFA_CACHE", filepath.Join(dir, "cache"))
	os.Setenv("HYFA_PLUGINS", filepath.Join(dir, "plugins"))
	return m.M.Run()
}

func TestScripts(t *testing.T) {
	ownCache := func(env *testscript.Env) error {
		env.Setenv("HYFA_CACHE", filepath.Join(env.WorkDir, ".cache"))
		return nil
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: ownCache})
}

// runHyfa runs a command that must succeed, and returns its output folder. No earlier run's cache can answer for it.
func runHyfa(t *testing.T, args ...string) string {
	t.Helper()
	out := t.TempDir()
	command := exec.Command("hyfa", append(args, "--out", out)...)
	command.Env = append(command.Environ(), "HYFA_CACHE="+t.TempDir())
	if printed, err := command.CombinedOutput(); err != nil {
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
