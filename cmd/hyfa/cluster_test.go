//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	rt "hyfa.dev/hyfa/internal/risktest"
)

const clusterData = `
returns {
  path = "%[1]s/prices.csv"
  kind = "prices"
}
exposures "styles" { path = "%[1]s/styles.csv" }
backtest {
  from   = "2024-12-04" # the last 20 of 120 periods
  warmup = 10
}
`

const plainModels = `
model "ffa" {
  for_each = [1, 2, 3]
  estimator "ffa" { factors = each.value }
}
`

const selectedModels = `
model "greedy" {
  estimator "hfa" { factors = 4 }
  selector "greedy" {}
}
model "exhaustive" {
  estimator "hfa" { factors = 4 }
  selector "exhaustive" {}
}
`

const gatedModels = `
plugin "gate" { command = ["gated-plugin"] }
model "gated" {
  for_each = [1, 2]
  estimator "gated" {
    factors = each.value
    at      = 110
  }
}
`

const crashingModel = `
plugin "gate" { command = ["gated-plugin"] }
model "crashing" {
  estimator "gated" {
    factors = 1
    at      = 110
    crash   = true
  }
}
`

// farm is what the tests of a cluster share.
type farm struct {
	temporal   *temporalServer
	s3, market string
}

func TestRealCluster(t *testing.T) {
	for _, name := range []string{"temporal", "weed"} {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("%s is not in PATH; conda-forge's temporalio-cli and seaweedfs have the servers", name)
		}
	}
	f := &farm{temporal: startTemporal(t), s3: startS3(t)}
	f.market = runHyfa(t, "simulate", "--assets", "30", "--periods", "120", "--gaps")
	f.temporal.awaitReady(t)
	var trials errgroup.Group
	trials.SetLimit(4) // they mostly wait, but more would swamp a development server
	for name, test := range map[string]func(*testing.T){
		"ThreeWorkers": f.threeWorkers, "WorkerKilled": f.workerKilled, "WorkerStopped": f.workerStopped,
		"ClientKilled": f.clientKilled, "LeaveAndCancel": f.leaveAndCancel, "RepeatingFailure": f.repeatingFailure,
		"OnlyAllowedPlugins": f.onlyAllowedPlugins, "OtherStore": f.otherStore, "StoreHiccup": f.storeHiccup,
		"UnlikeWorkers": f.unlikeWorkers, "Guarded": f.guarded, "BadSettings": f.badSettings,
		"ServerRestarted": func(t *testing.T) { f.serverRestarted(t, false) },
		"ServerReplaced":  func(t *testing.T) { f.serverRestarted(t, true) },
	} {
		trials.Go(func() error {
			t.Run(name, test)
			return nil
		})
	}
	_ = trials.Wait()
}

// trial is a study with a queue, a store and a gate of its own.
type trial struct {
	*testing.T
	dir        string
	flags, env []string
}

func (f *farm) newTrial(t *testing.T, models string) *trial {
	dir := t.TempDir()
	rt.Check(t, os.WriteFile(filepath.Join(dir, "study.hcl"), fmt.Appendf(nil, clusterData+models, f.market), 0o600))
	return &trial{T: t, dir: dir, env: []string{"GATE=" + dir}, flags: []string{
		"--temporal", f.temporal.address(), "--task-queue", filepath.Base(t.Name()), "--store", storeAt(t, f.s3),
	}}
}

func storeAt(t *testing.T, endpoint string) string {
	return "s3://sweeps/" + t.Name() + "?endpoint=" + endpoint
}

func (r *trial) hyfa(command string, args ...string) *program {
	return launch(r.T, r.dir, r.env, "hyfa", slices.Concat([]string{command}, r.flags, args)...)
}

func (r *trial) run(args ...string) *program { return r.hyfa("run", append(args, "study.hcl")...) }

func (r *trial) worker(args ...string) *program {
	p := r.hyfa("worker", append([]string{"--workers", "1"}, args...)...)
	p.prints(r.T, "ready")
	return p
}

func (r *trial) gatedWorker() *program { return r.worker("--plugin", "study.hcl") }

// arrivals returns the process ID of the worker of each model that has come to the gate.
func (r *trial) arrivals() []string {
	text, _ := os.ReadFile(filepath.Join(r.dir, "reached"))
	return strings.Fields(string(text))
}

func (r *trial) awaitArrivals(n int) {
	r.Helper()
	eventually(r.T, fmt.Sprint(n, " at the gate"), func() bool { return len(r.arrivals()) >= n })
}

func (r *trial) openGate() { rt.Check(r, os.WriteFile(filepath.Join(r.dir, "open"), nil, 0o600)) }

// matchesLocal wants a run to end as one on this machine alone does, with the same scores to the last digit.
func (r *trial) matchesLocal(run *program, status int, phrases ...string) {
	r.Helper()
	cache := []string{"HYFA_CACHE=" + os.Getenv("HYFA_CACHE")} // shared by the local runs alone
	launch(r.T, r.dir, cache, "hyfa", "run", "study.hcl", "--out", "local").exits(r.T, status)
	run.exits(r.T, status, phrases...)
	partial := map[bool]string{true: "partial"}[status != 0]
	remote, local := filepath.Join(r.dir, "study.out", partial), filepath.Join(r.dir, "local", partial)
	got, want := readFile(r.T, remote, "scores.csv"), readFile(r.T, local, "scores.csv")
	if got != want || strings.Count(got, "\n") < 20 {
		r.Errorf("the scores are\n%s\nand locally\n%s", got, want)
	}
	rt.Equal(r, "the summary", readJSON[summaryFile](r.T, remote, "summary.json"),
		readJSON[summaryFile](r.T, local, "summary.json"))
}

// finished counts the units that workers have logged as finished.
func finished(workers ...*program) (units int) {
	for _, w := range workers {
		units += strings.Count(w.printed(), "msg=finished")
	}
	return units
}

func (f *farm) threeWorkers(t *testing.T) {
	r := f.newTrial(t, strings.Replace(gatedModels, "[1, 2]", "[1, 2, 3]", 1)+plainModels+selectedModels)
	workers := []*program{r.gatedWorker(), r.gatedWorker(), r.gatedWorker()}
	run := r.run()
	r.awaitArrivals(3)
	rt.Equal(t, "the workers at the gate", len(slices.Compact(slices.Sorted(slices.Values(r.arrivals())))), 3)
	r.openGate()
	r.matchesLocal(run, 0)
	units := finished(workers...)
	if units <= 8 {
		t.Errorf("8 models took %d units, so the exhaustive search was not split", units)
	}
	r.matchesLocal(r.run(), 0)
	rt.Equal(t, "the units after a second run", finished(workers...), units)
}

func (f *farm) workerKilled(t *testing.T) {
	r := f.newTrial(t, gatedModels+plainModels)
	victim, run := r.gatedWorker(), r.run("--lost-after", "4s")
	r.awaitArrivals(1)
	victim.signal(syscall.SIGKILL)
	r.openGate()
	r.gatedWorker()
	r.matchesLocal(run, 0)
}

// workerStopped would outlast the tests' patience if the unit had to wait until its worker counted as lost.
func (f *farm) workerStopped(t *testing.T) {
	r := f.newTrial(t, gatedModels)
	first, run := r.gatedWorker(), r.run("--lost-after", "1h")
	r.awaitArrivals(1)
	first.signal(syscall.SIGTERM)
	first.exits(t, 0, "handed back")
	r.openGate()
	r.gatedWorker()
	r.matchesLocal(run, 0)
}

func (f *farm) clientKilled(t *testing.T) {
	r := f.newTrial(t, gatedModels+plainModels)
	worker, run := r.worker("--plugin", "study.hcl", "--workers", "3"), r.run()
	r.awaitArrivals(2)
	eventually(t, "the plain models", func() bool { return finished(worker) == 3 })
	run.signal(syscall.SIGKILL)
	r.run("--detach").exits(t, 0, "Models on the cluster: 2.")
	run = r.run()
	r.openGate()
	r.matchesLocal(run, 0)
	rt.Equal(t, "units and arrivals", []int{finished(worker), len(r.arrivals())}, []int{5, 2})
}

// serverRestarted kills the server under a run, and starts it with its database or without.
func (f *farm) serverRestarted(t *testing.T, forgets bool) {
	own := *f
	own.temporal = startTemporal(t)
	own.temporal.awaitReady(t)
	r := own.newTrial(t, gatedModels+plainModels)
	r.gatedWorker()
	run := r.run("--lost-after", "4s")
	r.awaitArrivals(1)
	own.temporal.signal(syscall.SIGKILL)
	run.prints(t, "does not answer")
	if forgets {
		own.temporal.dir = t.TempDir()
	}
	own.temporal.start()
	r.openGate()
	r.matchesLocal(run, 0)
}

func (f *farm) leaveAndCancel(t *testing.T) {
	r := f.newTrial(t, gatedModels)
	r.flags = append(r.flags, "--store", filepath.Join(r.dir, "a new folder"), "--namespace", "research")
	left := r.run("--lost-after", "4s")
	left.prints(t, `No worker polls the task queue "LeaveAndCancel" in the namespace "research"`)
	left.signal(syscall.SIGINT)
	left.exits(t, exitInterrupted, "The cluster works on")

	worker := r.gatedWorker()
	r.awaitArrivals(1)
	r.run("--cancel").exits(t, 0, "Models cancelled: 2.")
	worker.prints(t, "dropped")
	r.run("--cancel").exits(t, 0, "Models cancelled: 0.")
	rt.Equal(t, "the units", finished(worker), 0)

	r.openGate()
	r.matchesLocal(r.run(), 0)
	r.run("--detach").exits(t, 0, "Every model is done")
}

func (f *farm) repeatingFailure(t *testing.T) {
	r := f.newTrial(t, crashingModel+plainModels)
	r.openGate()
	r.gatedWorker()
	run := r.run()
	r.matchesLocal(run, 1, `model "crashing"`, "What did finish")
	rt.Equal(t, "the attempts", len(r.arrivals()), 1)
	rt.Equal(t, "the reports", strings.Count(run.printed(), "exit status 3"), 1)
}

func (f *farm) onlyAllowedPlugins(t *testing.T) {
	// The study's command leaves a trace if it runs in a worker's environment.
	command := `["sh", "-c", "test -z $TRACE || touch $TRACE; exec gated-plugin"]`
	r := f.newTrial(t, strings.Replace(gatedModels, `["gated-plugin"]`, command, 1)+plainModels)
	trace := filepath.Join(t.TempDir(), "trace")
	operator := &trial{T: t, dir: r.dir, flags: r.flags, env: []string{"TRACE=" + trace}}
	operator.worker()
	r.run().exits(t, 1, `": refused by every worker: the worker has no plugin that serves "gated"`,
		"What did finish")

	operator.worker("--task-queue", "namesake", "--plugin", gatedPlugin(t))
	r.run("--task-queue", "namesake").exits(t, 1, `the worker's code of "gated" differs`)
	if _, err := os.Stat(trace); err == nil {
		t.Error("a worker ran the study's command")
	}
}

func gatedPlugin(t *testing.T) string {
	path, err := exec.LookPath("gated-plugin")
	rt.Check(t, err)
	return path
}

// unlikeWorkers wants a model to wait for the one worker that can do it, however often the others refuse it.
func (f *farm) unlikeWorkers(t *testing.T) {
	r := f.newTrial(t, gatedModels)
	unable := []*program{r.worker(), r.worker("--plugin", "study.hcl", "--memory", "1MB")}
	r.worker("--plugin", gatedPlugin(t))
	run := r.run()
	r.awaitArrivals(1)
	unable[0].prints(t, "has no plugin")
	unable[1].prints(t, "of memory")
	r.openGate()
	r.matchesLocal(run, 0)
}

func (f *farm) otherStore(t *testing.T) {
	r := f.newTrial(t, plainModels)
	r.worker("--store", "elsewhere")
	run := r.run()
	run.exits(t, 1, "store, elsewhere, is not the run's", "the same --store")
	rt.Equal(t, "the reports", strings.Count(run.printed(), "elsewhere"), 1)
}

func (f *farm) storeHiccup(t *testing.T) {
	var down atomic.Bool
	flaky := relay(t, f.s3, nil, func(w http.ResponseWriter, _ *http.Request) bool {
		if down.Load() {
			w.WriteHeader(http.StatusForbidden) // which S3's client does not retry by itself
			return false
		}
		return true
	})
	flaky.Start()
	r := f.newTrial(t, plainModels)
	r.worker("--store", storeAt(t, flaky.URL))
	down.Store(true)
	run := r.run()
	run.prints(t, "Retrying model")
	down.Store(false)
	r.matchesLocal(run, 0, "cannot read the store")
}

func (f *farm) guarded(t *testing.T) {
	const apiKey = "the-api-key"
	address, settings := guard(t, f.temporal.address(), apiKey)
	r := f.newTrial(t, plainModels)
	r.flags = append(r.flags, "--temporal", address)
	var refused []*program
	for _, lacking := range []string{"TEMPORAL_API_KEY", "TEMPORAL_TLS_SERVER_CA", "TEMPORAL_TLS_CLIENT"} {
		r.env = without(settings, lacking)
		refused = append(refused, r.run())
	}
	r.env = settings
	worker, run := r.worker(), r.run()
	r.matchesLocal(run, 0)
	refused[0].exits(t, 1, "check TEMPORAL_API_KEY")
	refused[1].exits(t, 1, "x509", "TEMPORAL_TLS_SERVER_CA_CERT_PATH")
	refused[2].exits(t, 1, "cannot use Temporal")
	rt.Equal(t, "what else the run says", strings.Count(refused[0].printed(), "\n"), 1)
	for _, p := range append(refused, worker, run) {
		if strings.Contains(p.printed(), apiKey) || strings.Contains(p.printed(), s3Secret) {
			t.Errorf("%q printed a secret", p.Args)
		}
	}
}

func (f *farm) badSettings(t *testing.T) {
	r := f.newTrial(t, plainModels)
	r.run("--namespace", "nowhere").exits(t, 1, "nowhere", "--namespace")
	r.env = []string{"AWS_SECRET_ACCESS_KEY=wrong"}
	r.run().exits(t, 1, "cannot read the store", "SignatureDoesNotMatch")
	r.env = []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}
	r.hyfa("worker").exits(t, 1, "found no credentials for S3")
}
