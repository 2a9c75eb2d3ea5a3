package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins"
	"hyfa.dev/hyfa/plugins/host"
)

// secretive is made from a file that nothing names to the host.
type secretive struct {
	vast
	secret  string
	Weights string `option:"weights"`
}

func serveSecret() {
	if slices.Contains(os.Args, "secret") {
		text, _ := os.ReadFile("setting")
		plugins.Serve(&secretive{secret: strings.ReplaceAll(string(text), "PID", strconv.Itoa(os.Getpid()))})
	}
}

// startSecret returns a host with a fingerprint, and a function that edits its plugin's setting.
func startSecret(t *testing.T, setting string) (h *host.Host, edit func(string)) {
	self, err := os.Executable()
	rt.Check(t, err)
	dir := t.TempDir()
	edit = func(text string) { rt.Check(t, os.WriteFile(filepath.Join(dir, "setting"), []byte(text), 0o600)) }
	edit(setting)
	h, err = host.Start(t.Context(), host.Plugin{Name: "mine", Command: []string{self, "secret"}, Dir: dir})
	rt.Check(t, err)
	t.Cleanup(h.Close)
	rt.Check(t, h.TakeFingerprint(t.Context(), "vast"))
	return h, edit
}

func openAndClose(t *testing.T, h *host.Host) error {
	estimator, err := h.OpenEstimator(t.Context(), session.Choice{Name: "vast"})
	if err != nil {
		return err
	}
	return estimator.Close()
}

func TestRealSessionsOpenOnlyWithTheCodeThatWasDescribed(t *testing.T) {
	h, edit := startSecret(t, "a")
	elsewhere, _ := startSecret(t, "a")
	rt.Equal(t, "the fingerprint in another folder", elsewhere.Components()[0].Fingerprint, h.Components()[0].Fingerprint)
	rt.Check(t, openAndClose(t, h))
	edit("b")
	rt.Fails(t, openAndClose(t, h), "has changed since this run began")
}

func TestRealFingerprintsCoverAFileThatAnOptionNames(t *testing.T) {
	h, edit := startSecret(t, "a")
	of := func(weights string) string {
		return session.Fingerprint(h, session.Choice{Name: "vast", Options: risk.Options{"weights": weights}})
	}
	named, unnamed := of("setting"), of("equal")
	edit("b")
	rt.Equal(t, "the edit is noticed", of("setting") != named, true)
	rt.Equal(t, "the fingerprint of another choice", of("equal"), unnamed)
}

func TestRealPluginsThatDifferAtEachStartStillRun(t *testing.T) {
	h, _ := startSecret(t, "PID")
	rt.Check(t, openAndClose(t, h))
}
