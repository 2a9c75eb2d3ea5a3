package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestEveryExampleRuns(t *testing.T) {
	studies, _ := filepath.Glob("../../examples/*.hcl")
	nested, _ := filepath.Glob("../../examples/*/*.hcl")
	if len(studies) == 0 || len(nested) == 0 {
		t.Fatal("the examples are missing")
	}
	// From a cold cache, compiling could take longer than a plugin has to start.
	build := exec.Command("go", "build", "-o", os.DevNull, "../../examples/plugin")
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	for _, study := range append(studies, nested...) {
		t.Run(filepath.Base(study), func(t *testing.T) {
			t.Parallel()
			summary := readJSON[struct {
				summaryFile
				Tracking    map[string]any
				Predictions map[string]any
				FactorTests map[string]any `json:"factor_tests"`
				Crowding    map[string]any
			}](t, runHyfa(t, "run", study), "summary.json")
			jobs := len(summary.Tracking) + len(summary.FactorTests) + len(summary.Predictions) + len(summary.Crowding)
			if len(summary.Ranking) < 3 && jobs == 0 {
				t.Errorf("only %q were compared, and there was no other job", summary.Ranking)
			}
			// The comments of some studies say what they will show.
			switch filepath.Base(study) {
			case "selectors.hcl":
				shares := summary.Models["exhaustive"].Selection.Shares
				rt.Near(t, "the share of noise", (shares["noise_1"]+shares["noise_2"])/2, 0, 0.25)
			case "styles.hcl":
				shares := summary.Models["selected"].Selection.Shares
				rt.Near(t, "the share of book-to-market", shares["BM"], 1, 0.4)
				rt.Near(t, "the share of return on equity", shares["ROE"], 0, 0.3)
			case "paper.hcl":
				rt.Equal(t, "the ranking", summary.Ranking, []string{"hfa_plus", "ffa", "hfa", "ols"})
			}
		})
	}
}
