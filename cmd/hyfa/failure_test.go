//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

const failingStudy = `
returns {
  path = "prices.csv"
  kind = "prices"
}
plugin "mine" {
  command = %s
}
model "sound" {
  estimator "ffa" { factors = 2 }
}
model "broken" {
  estimator "faulty" {
    fault = %q
    after = 55
  }
}
backtest { from = "2024-12-18" } # the last 10 of 60 periods
`

const shortTimeout = "\ntimeout = \"3s\""

var resultFiles = []string{"summary.json", "scores.csv", "report.html"}

// watchedRun is a run into a folder that has earlier results. Every process that it starts inherits a pipe,
// the witness, which therefore closes only when the last of them has ended.
type watchedRun struct {
	*exec.Cmd
	witness *os.File
	stderr  strings.Builder
	temp    string
}

func newWatchedRun(t *testing.T, command, fault string) *watchedRun {
	r := &watchedRun{Cmd: exec.Command("hyfa", "run", "study.hcl", "--out", ".", "--workers", "1")}
	r.Dir = runHyfa(t, "simulate", "--assets", "40", "--periods", "60")
	rt.Check(t, os.WriteFile(filepath.Join(r.Dir, "study.hcl"), fmt.Appendf(nil, failingStudy, command, fault), 0o600))
	for _, name := range resultFiles {
		rt.Check(t, os.WriteFile(filepath.Join(r.Dir, name), []byte("earlier"), 0o600))
	}
	var err error
	r.temp, err = os.MkdirTemp("/tmp", "") // short, or hyfa would put its sockets elsewhere
	rt.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(r.temp) })
	r.Env, r.Stderr = append(os.Environ(), "TMPDIR="+r.temp), &r.stderr
	r.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return r
}

func (r *watchedRun) start(t *testing.T) {
	witness, inherited, err := os.Pipe()
	rt.Check(t, err)
	r.witness, r.ExtraFiles = witness, []*os.File{inherited}
	rt.Check(t, errors.Join(r.Start(), inherited.Close(), witness.SetDeadline(time.Now().Add(time.Minute))))
	t.Cleanup(func() { _, _ = r.Process.Kill(), witness.Close() })
}

// ends wants the given status and message, with nothing left behind and the earlier results intact.
func (r *watchedRun) ends(t *testing.T, status int, phrases ...string) {
	t.Helper()
	if _, err := io.ReadAll(r.witness); err != nil {
		t.Fatalf("a process is still running: %v", err)
	}
	rt.Fails(t, fmt.Errorf("%w\n%s", r.Wait(), &r.stderr), phrases...)
	rt.Equal(t, "the exit status", r.ProcessState.ExitCode(), status)
	left, _ := filepath.Glob(filepath.Join(r.temp, "*"))
	rt.Equal(t, "temporary files", left, nil)
	for _, name := range resultFiles {
		rt.Equal(t, name, readFile(t, r.Dir, name), "earlier")
	}
}

// savedWhatFinished wants the sound model's 10 periods, and the broken model's 5.
func (r *watchedRun) savedWhatFinished(t *testing.T) {
	t.Helper()
	rt.Equal(t, "the ranking", readJSON[summaryFile](t, r.Dir, "partial", "summary.json").Ranking, []string{"sound"})
	scores := readFile(t, r.Dir, "partial", "scores.csv")
	rt.Equal(t, "scores", []int{strings.Count(scores, ",sound,"), strings.Count(scores, ",broken,")}, []int{10, 5})
}

func TestMalformedFile(t *testing.T) {
	t.Parallel()
	r := newWatchedRun(t, `["faulty-plugin"]`, "")
	prices := "date,A,B\n2024-01-02,10,20\n2024-01-03,11,2x1\n2024-01-04,12,22\n"
	rt.Check(t, os.WriteFile(filepath.Join(r.Dir, "prices.csv"), []byte(prices), 0o600))
	r.start(t)
	r.ends(t, 1, "prices.csv", "line 3", "2x1", "study.hcl")
}

func TestPluginThatFailsMidway(t *testing.T) {
	for fault, want := range map[string]string{
		"error":     "no solution",
		"exit":      `plugin "mine" crashed (exit status 3)`,
		"panic":     "panic: out of ideas",
		"goroutine": "panic: out of reach",
		"negative":  "bad model: specific variance 1 is -1",
		"nan":       "bad model: specific variance 1 is NaN",
		"sleep":     "gave no answer in 3s",
		"modes":     "the socket is in a folder of mode drwx------",
		"short":     "bad model: the model covers 39 assets",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			r := newWatchedRun(t, `["faulty-plugin", "chatty"]`+shortTimeout, fault)
			r.start(t)
			r.ends(t, 1, `model "broken": fitting on the data up to 2024-12-24: plugin "mine"`, want, "partial",
				"[mine] loading...", "its last output was:", "    last words")
			r.savedWhatFinished(t)
		})
	}
}

func TestWrapperGivesItsOwnExitStatus(t *testing.T) {
	t.Parallel()
	r := newWatchedRun(t, `["sh", "-c", "sleep 3600 & faulty-plugin; sleep 0.1; exit 9"]`, "exit")
	r.start(t)
	r.ends(t, 1, `plugin "mine" crashed (exit status 9)`)
}

func TestDaemonThatHoldsAPluginsOutput(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	// Out of hyfa's reach, the daemon ends only once its output is closed.
	r := newWatchedRun(t, `["sh", "-c", "setsid sh -c 'while echo; do sleep 0.1; done' & exec faulty-plugin"]`, "exit")
	r.start(t)
	r.ends(t, 1, `plugin "mine" crashed (exit status 3)`)
	r.savedWhatFinished(t)
}

func TestPluginThatDoesNotStart(t *testing.T) {
	for command, want := range map[string]string{
		`["faulty-plugin", "future"]`:              "it speaks version 2 of the plugin protocol",
		`["faulty-plugin", "public"]`:              "which other users can reach",
		`["faulty-plugin", "mute"]` + shortTimeout: "gave no answer in 3s",
		`["echo", "hello"]`:                        "is no hyfa plugin",
		`["faulty-plugin", "stillborn"]`:           "no licence file",
		`["faulty-plugin", "clash"]`:               `both serve "ffa"`,
		`["sh", "-c", "sleep 3600 & exit 4"]`:      "(exit status 4)",
		`["./missing"]`:                            "no such file",
		`["hyfa-missing-plugin"]`:                  "not found in $PATH",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := newWatchedRun(t, command, "")
			r.start(t)
			r.ends(t, 1, want, "study.hcl line 7")
		})
	}
}

func TestSignalsWhileAPluginIsStuck(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		for how, command := range map[string]string{
			"direct": `["faulty-plugin"]`, "wrapped": `["sh", "-c", "sleep 3600 >&- 2>&- & faulty-plugin; true"]`,
		} {
			t.Run(signal.String()+" "+how, func(t *testing.T) {
				t.Parallel()
				r := newWatchedRun(t, command, "hang")
				r.start(t)
				_, err := r.witness.Read(make([]byte, 1))
				rt.Check(t, err)
				rt.Check(t, syscall.Kill(-r.Process.Pid, signal)) // to its whole group, as a terminal sends Ctrl-C
				if signal == syscall.SIGKILL {
					r.ends(t, -1, "killed")
					return
				}
				r.ends(t, exitInterrupted, "Error: interrupted", "partial")
				r.savedWhatFinished(t)
			})
		}
	}
}

func TestAttachingToAPluginUnderADebugger(t *testing.T) {
	t.Parallel()
	plugin := exec.Command("faulty-plugin", "--debug")
	stdout, err := plugin.StdoutPipe()
	rt.Check(t, errors.Join(err, plugin.Start()))
	t.Cleanup(func() { _ = plugin.Process.Kill() })
	invitation, err := bufio.NewReader(stdout).ReadString('\n')
	rt.Check(t, err)
	_, socket, _ := strings.Cut(strings.TrimSpace(invitation), "--attach PLUGIN=")

	for range 2 { // it outlives a host
		dir := newWatchedRun(t, `["./never-built"]`, "").Dir
		out := runHyfa(t, "run", filepath.Join(dir, "study.hcl"), "--attach", "mine="+socket)
		rt.Equal(t, "the days scored", readJSON[summaryFile](t, out, "summary.json").Models["broken"].Days, 10)
	}
	rt.Check(t, errors.Join(plugin.Process.Signal(os.Interrupt), plugin.Wait()))
	_, err = os.Stat(filepath.Dir(socket))
	rt.Equal(t, "the socket's folder is gone", errors.Is(err, os.ErrNotExist), true)
}
