package plugintest_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins/plugintest"
)

// constant forecasts one variance, whatever the returns' units.
type constant struct {
	Variance float64 `option:"variance"`
}

func (*constant) Info() risk.Info { return risk.Info{Name: "constant"} }

func (e *constant) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	return risk.Fit{Model: &risk.Model{Specific: slices.Repeat([]float64{e.Variance}, len(p.History.Assets()))}}, nil
}

const noExceptions = "PLUGINTEST_NO_EXCEPTIONS"

// TestConstant also serves as an author's failing test, when it is run again with no exceptions.
func TestConstant(t *testing.T) {
	except := []string{"common-scale"}
	if os.Getenv(noExceptions) != "" {
		except = nil
	}
	plugintest.Run(t, &constant{Variance: 5e-4}, except...)
}

func runFailing(t *testing.T, pattern, setting string) string {
	t.Helper()
	self, err := os.Executable()
	rt.Check(t, err)
	command := exec.Command(self, "-test.v", "-test.run", pattern)
	command.Env = append(os.Environ(), noExceptions+"=1", setting)
	printed, err := command.CombinedOutput()
	if err == nil {
		t.Fatalf("it passed:\n%s", printed)
	}
	return string(printed)
}

func TestAFailureSaysHowToReproduceIt(t *testing.T) {
	printed := runFailing(t, "^TestConstant$", "HYFA_CHECK_SEED=7")
	line := regexp.MustCompile(`reproduce: (HYFA_CHECK_SEED=7) go test -run '(.*)'`).FindStringSubmatch(printed)
	if line == nil {
		t.Fatalf("there is no command in:\n%s", printed)
	}
	again := runFailing(t, line[2], line[1])
	rt.Fails(t, errors.New(again), "--- FAIL: TestConstant/common-scale", "went from 0.0005 to 5e-08")
	rt.Equal(t, "the subtests run", strings.Count(again, "=== RUN   TestConstant/"), 1)
}

func TestBadSettingsAreRefused(t *testing.T) {
	rt.Fails(t, errors.New(runFailing(t, "^TestConstant$", "HYFA_CHECK_SEED=x")), `must be a whole number, not "x"`)
	rt.Fails(t, errors.New(runFailing(t, "^TestConstant$", "HYFA_CHECK_TIMEOUT=5")), `such as 5m, not "5"`)
}
