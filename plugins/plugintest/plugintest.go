// Package plugintest runs hyfa's conformance checks from a Go test:
//
//	func TestConformance(t *testing.T) { plugintest.Run(t, &MyEstimator{Shrinkage: 0.5}) }
//
// The environment variable HYFA_CHECK_SEED draws other data, and HYFA_CHECK_TIMEOUT, such as 5m, sets each check's
// time limit.
package plugintest

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/conformance"
)

const seedVariable, timeoutVariable = "HYFA_CHECK_SEED", "HYFA_CHECK_TIMEOUT"

// Run checks a component, with its present options, in a subtest for each check.
// It skips the checks named in except, which are for properties that the component lacks by design.
func Run(t *testing.T, component risk.Component, except ...string) {
	t.Helper()
	subject, err := subjectOf(component)
	if err == nil {
		err = conformance.Known(except...)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range conformance.For(subject.Provider.Components()[0].Kind) {
		t.Run(check.Name, func(t *testing.T) {
			if slices.Contains(except, check.Name) {
				t.Skip("the test makes an exception of it")
			}
			switch result := check.Run(t.Context(), subject); {
			case result.Status == conformance.Failed:
				t.Errorf("%s\nreproduce: %s=%d go test -run '%s'", result.Detail, seedVariable, subject.Seed, pattern(t.Name()))
			case result.Status == conformance.Skipped:
				t.Skip(result.Detail)
			case result.Detail != "":
				t.Log(result.Detail)
			}
		})
	}
}

func subjectOf(component risk.Component) (conformance.Subject, error) {
	library, err := session.NewLibrary(component)
	s := conformance.Subject{
		Provider: library, Choice: session.Choice{Name: component.Info().Name}, Seed: conformance.DefaultSeed,
	}
	if err != nil {
		return s, err
	}
	if text := os.Getenv(seedVariable); text != "" {
		if s.Seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			return s, fmt.Errorf("%s must be a whole number, not %q", seedVariable, text)
		}
	}
	if text := os.Getenv(timeoutVariable); text != "" {
		if s.Timeout, err = time.ParseDuration(text); err != nil || s.Timeout <= 0 {
			return s, fmt.Errorf("%s must be a time such as 5m, not %q", timeoutVariable, text)
		}
	}
	return s, nil
}

// pattern returns what makes go test run the named subtest alone.
func pattern(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}
