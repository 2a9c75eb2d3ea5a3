//go:build unix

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

// shell runs commands in a folder, and wants them to succeed.
func shell(t *testing.T, dir, script string, env ...string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
}

// pythonPath returns a setting of PATH whose python3 has what the manual asks for.
func pythonPath(t *testing.T) string {
	python, err := exec.LookPath(cmp.Or(os.Getenv("HYFA_PYTHON"), "python3"))
	if err == nil {
		err = exec.Command(python, "-c", "import grpc, numpy, google.protobuf, sklearn").Run()
	}
	if err != nil {
		t.Skipf("HYFA_PYTHON or python3 must have grpcio, NumPy, protobuf and scikit-learn: %v", err)
	}
	return "PATH=" + filepath.Dir(python) + ":" + os.Getenv("PATH")
}

func TestNewProjectsPassTheirTestAndRunTheirStudy(t *testing.T) {
	for flags, test := range map[string]string{
		"--kind estimator": "go vet && go test", "--kind selector": "go vet && go test",
		"--kind selector --lang python": "python3 -m unittest", // the tutorial has the estimator
		"--kind predictor":              "go vet && go test", "--kind predictor --lang python": "python3 -m unittest",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			dir, env := t.TempDir(), []string{}
			if test == "python3 -m unittest" {
				env = append(env, pythonPath(t))
			}
			shell(t, dir, "hyfa plugin new time "+flags+"\ncd time\n"+test+"\nhyfa run study.hcl", env...)
			summary := readJSON[summaryFile](t, dir, "time", "study.out", "summary.json")
			if strings.Contains(flags, "predictor") {
				rt.Equal(t, "the months scored", summary.Predictions["time"].Periods, 11)
			} else {
				rt.Equal(t, "the days scored", summary.Models["time"].Days, 250)
			}
		})
	}
}
