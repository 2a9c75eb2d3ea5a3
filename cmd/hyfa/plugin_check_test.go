package main

import (
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins/conformance"
)

func checkPlugin(args ...string) (string, error) {
	printed, err := exec.Command("hyfa", append([]string{"plugin", "check"}, args...)...).CombinedOutput()
	return string(printed), err
}

func TestPluginCheckPassesTheBuiltInsInRealProcesses(t *testing.T) {
	// Each check starts a process for each predictor, and package builtin runs these in its own.
	printed, err := checkPlugin("--skip", "valid-forecasts,learns,changing-assets,tiny-window,constant-data")
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	due := map[string]int{}
	for _, component := range builtin.Components() {
		d, err := risk.Describe(component)
		rt.Check(t, err)
		for _, check := range conformance.For(d.Kind) {
			due[check.Name]++
		}
	}
	for _, check := range []string{"repeatable", "common-scale", "cancellation"} {
		rt.Equal(t, "the passes of "+check, strings.Count(printed, "ok    "+check), due[check])
	}
}

func TestPluginCheckSaysHowToReproduceAFailure(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is quoted for a POSIX shell")
	}
	printed, err := checkPlugin("--only", "gaps,one-asset", "--seed", "7", "--option", "fault=negative",
		"faulty-plugin", "--only", "it's own")
	rt.Fails(t, err, "exit status 1")
	rt.Fails(t, errors.New(printed), "estimator faulty", "skip  gaps", "0 passed, 1 skipped, 1 failed")

	_, failure, _ := strings.Cut(printed, "FAIL")
	failure, command, _ := strings.Cut(failure, "reproduce: ")
	command, _, _ = strings.Cut(command, "\n")
	rt.Equal(t, "the command", command, "hyfa plugin check --component faulty --only one-asset --seed 7 "+
		`--option fault=negative faulty-plugin --only 'it'\''s own'`)
	again, err := exec.Command("sh", "-c", command).CombinedOutput()
	rt.Fails(t, err, "exit status 1")
	rt.Fails(t, errors.New(string(again)), failure, "specific variance 1 is -1")
}

func TestPluginCheckGoesOnAfterACrash(t *testing.T) {
	printed, err := checkPlugin("--only", "asset-order,one-asset", "--option", "fault=exit", "faulty-plugin")
	rt.Fails(t, err, "exit status 1")
	rt.Equal(t, "the crashes", strings.Count(printed, "crashed (exit status 3)"), 2)
}

func TestPluginCheckRefusesBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"--only gap":      `there is no check "gap"; did you mean "gaps"?`,
		"--component hfb": `did you mean "hfa"?`,
		"--component ffa --skip=loglik --only loglik": "leave no check to run",
		"--option factor=3":                           `there is no option "factor"; did you mean "factors"?`,
		"--option factors=many":                       `factors: must be a number, not "many"`,
		"--option warm_start=perhaps":                 "must be true or false",
		"--option factors":                            "--option takes name=value",
		"--timeout 0s":                                "--timeout must be positive",
		"faulty-plugin stillborn":                     "no licence file",
	} {
		printed, err := checkPlugin(strings.Fields(args)...)
		rt.Fails(t, err, "exit status 1")
		rt.Fails(t, errors.New(printed), want)
	}
}
