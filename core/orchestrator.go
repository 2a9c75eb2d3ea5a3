// Package core runs a study over the estimators and selectors that it is handed.
//
// It knows none of them, and no transport: a [session.Library] runs them in this process, and package plugins/host
// runs them as plugins, with the same results to the bit.
package core

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/sweep"
)

// Orchestrator runs studies. Only Provider is required. An error that a setting causes is a risk.SettingError.
type Orchestrator struct {
	Provider session.Provider
	Workers  int // CPUs for all models together; 0 is every one. It changes no result
	Tuning   kernel.Tuning

	// Cache keeps a backtest's finished models and checkpoints, so that a later run does only what is missing.
	// With a Cluster, its workers do the backtest, and its store is the cache. Either needs a Build: any text that
	// changes with the code of this module, and of every component that has no fingerprint.
	Cache   sweep.Store
	Cluster sweep.Cluster
	Build   string

	CheckpointInterval time.Duration // as sweep.Worker.Interval
	MemoryBudget       int64         // bytes for the backtest's models that run at once, as sweep.NewBudget takes them

	// Warn is told of the data's warnings before Run fits anything. The results have them too.
	Warn func(warnings []string)
	// Progress is told of each period that a model has walked, possibly from several goroutines at once.
	Progress func(model string, done, total int)
	// Stage is told in the same way when a piece of work begins, such as reading the data, a model or a job.
	Stage func(name string) (end func())
}

// Validate checks a study, its components' options and its data, without fitting anything.
func (o Orchestrator) Validate(ctx context.Context, study Study) (*Outline, error) {
	j, err := o.prepare(ctx, study, study.calendar)
	if err != nil {
		return nil, err
	}
	return j.outline(), nil
}

func (j *prepared) outline() *Outline {
	dates, c, study := j.panel.Dates, j.calendar, j.study
	outline := &Outline{
		Assets: len(j.panel.Assets), Periods: len(dates), First: dates[0], Last: dates[len(dates)-1],
		Models: study.modelNames(), Jobs: study.Jobs, Scored: c.End - c.First, Warnings: j.warnings,
	}
	if outline.Scored > 0 {
		outline.From, outline.To = dates[c.First], dates[c.End-1]
	}
	return outline
}

// Run walks every model through the study's backtest, side by side, and compares them. It then does the other jobs.
//
// A model or a job that fails does not stop the others. Run then returns both an error and the results of what did
// finish, as it does when ctx is cancelled.
func (o Orchestrator) Run(ctx context.Context, study Study) (*Results, error) {
	if study.Backtest == nil && len(study.Jobs) == 0 {
		return nil, errNoJob
	}
	j, err := o.prepare(ctx, study, study.calendar)
	if err != nil {
		return nil, err
	}
	results := &Results{
		Audit: j.audit(study.Data), Changes: j.changes, PeriodsPerYear: j.panel.PeriodsPerYear, Warnings: j.warnings,
	}
	if o.Warn != nil {
		o.Warn(j.warnings)
	}
	var stopped error
	if study.Backtest != nil {
		units, err := o.sweepOf(j)
		if err != nil {
			return nil, err
		}
		results.Records, stopped = o.walkAll(ctx, j, units)
		results.Summaries = backtest.Compare(results.Records, j.panel.PeriodsPerYear)
	}
	results.Jobs = o.runJobs(ctx, j)
	return results, results.failure(cmp.Or(context.Cause(ctx), stopped))
}

// open starts a model's estimator and selector for as long as use runs.
func (o Orchestrator) open(ctx context.Context, j *prepared, m *planned, use func(backtest.Setup) error) error {
	defer o.begin(m.Name)()
	setup := j.setup(m)
	setup.Tuning, setup.Threads = o.Tuning, o.workers
	if o.Progress != nil {
		setup.Progress = func(done, total int) { o.Progress(m.Name, done, total) }
	}
	return setup.Open(ctx, o.Provider, m.Estimator, m.Selector, use)
}

func (o Orchestrator) workers() int { return cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0)) }
