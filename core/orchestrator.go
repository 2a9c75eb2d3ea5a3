// Package core runs a study over the estimators and selectors that it is handed.
//
// It knows none of them, and no transport: a [session.Library] runs them in this process, and package plugins/host
// runs them as plugins, with the same results to the bit.
package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
)

// Orchestrator runs studies. Only Provider is required. An error that a setting causes is a risk.SettingError.
type Orchestrator struct {
	Provider session.Provider
	Workers  int // CPUs for all models together; 0 is every one. It changes no result
	Tuning   kernel.Tuning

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
	dates, c := j.panel.Dates, j.calendar
	outline := &Outline{
		Assets: len(j.panel.Assets), Periods: len(dates), First: dates[0], Last: dates[len(dates)-1],
		Models: study.modelNames(), Jobs: study.Jobs, Scored: c.End - c.First, Warnings: j.warnings,
	}
	if outline.Scored > 0 {
		outline.From, outline.To = dates[c.First], dates[c.End-1]
	}
	return outline, nil
}

// Run walks every model through the study's backtest, side by side, and compares them. It then does the other jobs.
//
// A model or a job that fails does not stop the others. Run then returns both an error and the results of what did
// finish, as it does when ctx is cancelled.
func (o Orchestrator) Run(ctx context.Context, study Study) (*Results, error) {
	if study.Backtest == nil && len(study.Jobs) == 0 {
		return nil, errors.New("the study has no job to run; add a block such as: backtest {}")
	}
	j, err := o.prepare(ctx, study, study.calendar)
	if err != nil {
		return nil, err
	}
	results := &Results{
		Audit: j.audit(study.Data), Changes: j.changes, PeriodsPerYear: j.panel.PeriodsPerYear, Warnings: j.warnings,
	}
	if study.Backtest != nil {
		results.Records = o.walkAll(ctx, j)
		results.Summaries = backtest.Compare(results.Records, j.panel.PeriodsPerYear)
	}
	results.Jobs = o.runJobs(ctx, j)
	return results, results.failure(context.Cause(ctx))
}

// failure joins the errors of models and jobs, and names an interruption once.
func (r *Results) failure(interrupted error) error {
	var failures []error
	note := func(kind, name string, err error) {
		if err != nil && !errors.Is(err, interrupted) {
			failures = append(failures, fmt.Errorf("%s %q: %w", kind, name, err))
		}
	}
	for _, record := range r.Records {
		note("model", record.Name, record.Err)
	}
	for _, job := range r.Jobs {
		note(job.Kind, job.Name, job.Err)
	}
	return errors.Join(append(failures, interrupted)...)
}

// walkAll gives each model one CPU while others wait, and shares out the CPUs that fall free towards the end.
func (o Orchestrator) walkAll(ctx context.Context, j *prepared) []backtest.Record {
	var unfinished atomic.Int64
	unfinished.Store(int64(len(j.models)))
	threads := func() int { return max(1, o.workers()/int(unfinished.Load())) }

	// Selectors take longest, so they start first.
	var selected, plain []int
	for i, m := range j.models {
		if m.Selector != nil {
			selected = append(selected, i)
		} else {
			plain = append(plain, i)
		}
	}
	records := make([]backtest.Record, len(j.models))
	var group errgroup.Group
	group.SetLimit(o.workers())
	for _, i := range append(selected, plain...) {
		group.Go(func() error {
			defer unfinished.Add(-1)
			m, record := j.models[i], &records[i]
			err := o.open(ctx, j, m, threads, func(s backtest.Setup) error {
				*record = backtest.Walk(ctx, s)
				return record.Err
			})
			record.Name, record.Estimator, record.Selector, record.Err = m.Name, m.Estimator.Name, m.selectorName(), err
			return nil
		})
	}
	_ = group.Wait() // each record holds its own error
	return records
}

// open starts a model's estimator and selector for as long as use runs.
func (o Orchestrator) open(
	ctx context.Context, j *prepared, m *planned, threads func() int, use func(backtest.Setup) error,
) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	defer o.begin(m.Name)()
	setup := j.setup(m)
	setup.Tuning, setup.Threads = o.Tuning, threads
	if o.Progress != nil {
		setup.Progress = func(done, total int) { o.Progress(m.Name, done, total) }
	}
	var err error
	if setup.Estimator, err = o.Provider.OpenEstimator(ctx, m.Estimator); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer setup.Estimator.Close()
	if m.Selector != nil {
		if setup.Selector, err = o.Provider.OpenSelector(ctx, *m.Selector); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		defer setup.Selector.Close()
	}
	return use(setup)
}

func (o Orchestrator) workers() int { return cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0)) }
