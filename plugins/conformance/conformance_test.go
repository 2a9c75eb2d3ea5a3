package conformance_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins"
	"hyfa.dev/hyfa/plugins/conformance"
	"hyfa.dev/hyfa/plugins/host"
)

func components() []risk.Component {
	return []risk.Component{newFlawed(), &fundamental{}, newPicky(), &seer{}}
}

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0))) // or no flaw of threads could show
	if slices.Contains(os.Args, "serve") {
		plugins.Serve(components()...)
	}
	m.Run()
}

// place is where components run.
type place struct {
	name  string
	start func(*testing.T) session.Provider
}

var (
	library = place{"library", func(t *testing.T) session.Provider {
		library, err := session.NewLibrary(components()...)
		rt.Check(t, err)
		return library
	}}
	process = place{"process", func(t *testing.T) session.Provider {
		self, err := os.Executable()
		rt.Check(t, err)
		h, err := host.Start(t.Context(), host.Plugin{Name: "self", Command: []string{self, "serve"}})
		rt.Check(t, err)
		t.Cleanup(h.Close)
		return h
	}}
	both, here = []place{library, process}, []place{library}
)

func run(t *testing.T, s conformance.Subject, name string) conformance.Result {
	t.Helper()
	index, err := session.Find(s.Provider.Components(), s.Choice.Name)
	rt.Check(t, err)
	checks := conformance.For(s.Provider.Components()[index].Kind)
	s.Seed = conformance.DefaultSeed
	return checks[slices.IndexFunc(checks, func(c conformance.Check) bool { return c.Name == name })].Run(t.Context(), s)
}

func wantResult(t *testing.T, got conformance.Result, status conformance.Status, phrases ...string) {
	t.Helper()
	if t.Log(got.Detail); got.Status != status {
		t.Fatalf("the status is %s, want %s", got.Status, status)
	}
	rt.Fails(t, errors.New(got.Detail), phrases...)
}

// flaws lists each with the check that must catch it, and phrases of the message between bars.
var flaws = []struct {
	component, flaw, check, message string
	places                          []place
}{
	{"flawed", "sample covariance", "positive-definite", "on 60 assets and 30 periods|positive definite", both},
	{"flawed", "token ridge", "positive-definite", "singular but for rounding|eigenvalues run from", both},
	{"flawed", "refuses all", "positive-definite", "on 360 assets and 2880 periods: its Plan refuses: never", both},
	{"flawed", "annualised", "variance-level", "252 times the returns' own", both},
	{"fundamental", "drops the constant", "loglik", "reports an in-sample log-likelihood of 1|its model's is", both},
	{"fundamental", "ignores the set", "exposures", `the set [1]|"size", which is not in the set`, both},
	{"fundamental", "ignores exposures", "exposures", "the same with 1 candidate as with all 3", both},
	{"fundamental", "repeats a name", "exposures", `a name of its own, but they are ["size" "size"`, both},
	{"fundamental", "sorts its names", "exposures", `to "energy", but it was given 1`, both},
	{"flawed", "counts its fits", "repeatable", "again in a new session: |A000 and A000", here},
	{"flawed", "seeded by its process", "repeatable", "again in a new session: |A000 and A000", []place{process}},
	{"flawed", "state names its process", "repeatable", "the state of 4 bytes", []place{process}},
	{"flawed", "sums by thread", "repeatable", "on several threads|the same to the bit", both},
	{"flawed", "shares scratch", "repeatable", "side by side in one batch", both},
	{"flawed", "scales the rows in place", "inputs-unchanged", "the return of A000 in period 0", here},
	{"flawed", "scales the rows in place", "inputs-unchanged", "had changed its History", []place{process}},
	{"flawed", "reuses its start", "inputs-unchanged", "changed|State|differs from byte 0", both},
	{"flawed", "expects no new assets", "warm-start", "on 32 assets, started from a fit of 30|shapes differ", both},
	{"flawed", "state points into memory", "warm-start", "from a saved state|no such entry", []place{process}},
	{"flawed", "favours the first asset", "asset-order", "30 assets shuffled|went from|0.02 is allowed", both},
	{"flawed", "absolute ridge", "common-scale", "multiplied by 0.1|went from", both},
	{"flawed", "gaps as zeros", "gaps", "50% of their returns missing|a missing return is not zero", both},
	{"flawed", "drops assets beside gaps", "gaps", "leaves out A004, which has all 240 returns", both},
	{"flawed", "averages over pairs", "one-asset", "on one asset|specific variance 1 is NaN", both},
	{"flawed", "plan panics", "one-asset", "in Plan|no pairs", both},
	{"flawed", "plan exits", "one-asset", "in Plan|exit status 3", []place{process}},
	{"flawed", "needs a factor", "zero-factors", "with factors = 0|zero length", both},
	{"fundamental", "needs an exposure", "zero-factors", "the empty set|nothing to regress on", both},
	{"flawed", "deaf", "cancellation", "still running 2s after its context was cancelled", here},
	{"flawed", "leaves its lock", "cancellation", "in a new session, after a fit|lock", []place{process}},

	{"picky", "ignores the budget", "valid-proposals", "a budget of 4|named the set|factors", both},
	{"picky", "counts from one", "valid-proposals", "at step 1: it chose proposal 5 of 5", both},
	{"picky", "unsorted", "valid-proposals", "the set [1 0], but a set is ascending", both},
	{"picky", "unseeded", "repeatable", "in a new session|and before it chose", both},
	{"picky", "remembers in a field", "state-carried", "resumed at step 12", here},
	{"picky", "reuses its state", "inputs-unchanged", "at step 2: it changed the State", here},
	{"picky", "sorts the scores", "inputs-unchanged", "it changed the Scores", here},
	{"picky", "best starts at zero", "common-scale", "-138 added to every log-likelihood|before it chose", both},
	{"picky", "needs a runner-up", "one-candidate", "with 1 to choose from|index out of range", both},
	{"picky", "needs room", "zero-factors", "a budget of 0, which its Plan does not refuse", both},
	{"picky", "drops the context", "cancellation", "a step was still running 2s after", here},

	{"seer", "forecasts the first asset", "valid-forecasts", "1 forecasts for 60 assets", both},
	{"seer", "forecasts percentages", "valid-forecasts", "times the size of the returns", here},
	{"seer", "chooses NaN", "valid-forecasts", "which trains|chose penalty = NaN", here},
	{"seer", "forgets its forecaster", "valid-forecasts", "returned no forecaster", here},
	{"seer", "pairs returns with the next date", "learns", "a correlation of|need 0.5", here},
	{"seer", "shrinks to nothing", "learns", "every asset has the same forecast", here},
	{"seer", "unseeded", "repeatable", "in a new session|the same to the bit", here},
	{"seer", "sums by thread", "repeatable", "on several threads|the same to the bit", both},
	{"seer", "centres in place", "inputs-unchanged", "changed the cross-section of 2020-01-31", here},
	{"seer", "decays as it forecasts", "inputs-unchanged", "asked twice|the same to the bit", both},
	{"seer", "expects as many rows", "warm-start", "in round 2|index out of range", here},
	{"seer", "learns NaN", "gaps", "forecast 1 of 60 is NaN", here},
	{"seer", "gaps as zeros", "gaps", "a missing return is not zero|a correlation of -", here},
	{"seer", "expects the same assets", "changing-assets", "as assets come and go|index out of range", here},
	{"seer", "holds out a date", "tiny-window", "on one date of 12 assets|is NaN", here},
	{"seer", "divides by the variance", "constant-data", "in round 1|is NaN", here},
	{"seer", "deaf", "cancellation", "a training was still running 2s after", here},
}

func TestEachFlawFailsItsCheck(t *testing.T) {
	for _, c := range flaws {
		for _, place := range c.places {
			t.Run(c.check+"/"+c.flaw+"/"+place.name, func(t *testing.T) {
				t.Parallel()
				choice := session.Choice{Name: c.component, Options: risk.Options{"flaw": c.flaw}}
				if c.flaw == "leaves its lock" {
					choice.Options["lock"] = filepath.Join(t.TempDir(), "lock")
				}
				result := run(t, conformance.Subject{Provider: place.start(t), Choice: choice}, c.check)
				wantResult(t, result, conformance.Failed, strings.Split(c.message, "|")...)
			})
		}
	}
}

func TestEveryCheckHasAFlawToCatch(t *testing.T) {
	caught := map[risk.Kind][]string{}
	described := library.start(t).Components()
	for _, c := range flaws {
		index, err := session.Find(described, c.component)
		rt.Check(t, err)
		caught[described[index].Kind] = append(caught[described[index].Kind], c.check)
	}
	for kind, names := range caught {
		for _, check := range conformance.For(kind) {
			if !slices.Contains(names, check.Name) {
				t.Errorf("no %s fails %s", kind, check.Name)
			}
		}
	}
}

func TestWithoutItsFlawEachComponentPasses(t *testing.T) {
	t.Parallel()
	for _, place := range both {
		provider := place.start(t)
		for _, d := range provider.Components() {
			for _, check := range conformance.For(d.Kind) {
				result := run(t, conformance.Subject{Provider: provider, Choice: session.Choice{Name: d.Name}}, check.Name)
				if result.Status == conformance.Failed {
					t.Errorf("%s, in a %s, fails %s: %s", d.Name, place.name, check.Name, result.Detail)
				}
			}
		}
	}
}

func TestAHangIsAFailure(t *testing.T) {
	t.Parallel()
	for _, place := range both {
		choice := session.Choice{Name: "flawed", Options: risk.Options{"flaw": "deaf"}}
		s := conformance.Subject{Provider: place.start(t), Choice: choice, Timeout: 100 * time.Millisecond}
		wantResult(t, run(t, s, "asset-order"), conformance.Failed, "did not finish within 100ms")
	}
}

func TestASlowFitPassesIfItHeedsItsContext(t *testing.T) {
	choice := session.Choice{Name: "flawed", Options: risk.Options{"flaw": "slow"}}
	result := run(t, conformance.Subject{Provider: library.start(t), Choice: choice}, "cancellation")
	rt.Equal(t, "the result", result, conformance.Result{Status: conformance.Passed})
}

func TestResultsSayWhatWasNotChecked(t *testing.T) {
	for _, place := range both {
		s := conformance.Subject{Provider: place.start(t), Choice: session.Choice{Name: "fundamental"}}
		wantResult(t, run(t, s, "gaps"), conformance.Skipped, "does not declare the Gaps capability")
		s.Choice = session.Choice{Name: "flawed", Options: risk.Options{"factors": 50}}
		wantResult(t, run(t, s, "one-asset"), conformance.Passed, "with factors = 0")
		wantResult(t, run(t, s, "asset-order"), conformance.Passed) // on a larger market
	}
	s := conformance.Subject{Provider: process.start(t), Choice: session.Choice{Name: "picky"}}
	wantResult(t, run(t, s, "cancellation"), conformance.Passed, "shows only that the next one works")
}
