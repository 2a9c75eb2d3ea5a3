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
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/near"
)

// Orchestrator runs studies. Only Provider is required. An error that a setting causes is a risk.SettingError.
type Orchestrator struct {
	Provider session.Provider
	Workers  int // CPUs for all models together; 0 is every one. It changes no result
	Tuning   kernel.Tuning

	// Progress is told of each period that a model has walked, possibly from several goroutines at once.
	Progress func(model string, done, total int)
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
		Models: study.modelNames(), Scored: c.End - c.First, Warnings: j.warnings,
	}
	if outline.Scored > 0 {
		outline.From, outline.To = dates[c.First], dates[c.End-1]
	}
	return outline, nil
}

// Run walks every model through the study's backtest, side by side, and compares them.
//
// A model that fails does not stop the others. Run then returns both an error and a comparison of what did finish,
// as it does when ctx is cancelled.
func (o Orchestrator) Run(ctx context.Context, study Study) (*Comparison, error) {
	if study.Backtest == nil {
		return nil, errors.New("the study has no job to run; add a block such as: backtest {}")
	}
	j, err := o.prepare(ctx, study, study.calendar)
	if err != nil {
		return nil, err
	}
	records := o.walkAll(ctx, j)
	comparison := &Comparison{
		Audit: j.audit(study.Data), Changes: j.changes,
		Records: records, Summaries: backtest.Compare(records, j.panel.PeriodsPerYear),
		PeriodsPerYear: j.panel.PeriodsPerYear, Warnings: j.warnings,
	}
	var failures []error
	interrupted := context.Cause(ctx)
	for _, record := range records {
		if record.Err != nil && !errors.Is(record.Err, interrupted) {
			failures = append(failures, fmt.Errorf("model %q: %w", record.Name, record.Err))
		}
	}
	return comparison, errors.Join(append(failures, interrupted)...)
}

// walkAll gives each model one CPU while others wait, and shares out the CPUs that fall free towards the end.
func (o Orchestrator) walkAll(ctx context.Context, j *job) []backtest.Record {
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

// Fit fits one model from a cold start, on all rows up to and including date. A selector first walks the backtest's
// warm-up. The name may be empty if the study has one model, and a zero date means the last.
func (o Orchestrator) Fit(ctx context.Context, study Study, name string, date time.Time) (*Fitted, error) {
	names := study.modelNames()
	if index := slices.Index(names, name); index >= 0 {
		study.Models = study.Models[index : index+1]
	} else if name != "" {
		return nil, fmt.Errorf("the study has no model %q; %s", name, near.Hint(name, names))
	} else if len(names) > 1 {
		return nil, fmt.Errorf("the study has %d models, so name one with --model: %s", len(names), near.List(names))
	}
	j, err := o.prepare(ctx, study, func(dates []time.Time) (backtest.Calendar, error) {
		return study.calendarThrough(dates, date)
	})
	if err != nil {
		return nil, err
	}
	m, rows := j.models[0], j.calendar.End
	fitted := &Fitted{
		Audit: j.audit(study.Data), Changes: j.changes,
		Name: m.Name, Estimator: m.Estimator.Name, Selector: m.selectorName(),
		Date: j.panel.Dates[rows-1], Periods: rows, PeriodsPerYear: j.panel.PeriodsPerYear,
	}
	err = o.open(ctx, j, m, o.workers, func(s backtest.Setup) error {
		began := time.Now()
		forecast, err := backtest.Latest(ctx, s)
		if err == nil {
			fitted.Seconds, fitted.Model, fitted.Selected = time.Since(began).Seconds(), forecast.Model, forecast.Selected
			fitted.Loglik, fitted.Iterations, fitted.Converged = forecast.Loglik, forecast.Iterations, !forecast.Unconverged
			fitted.Assets, fitted.Thin = forecast.Assets, forecast.Thin
			fitted.Warnings = slices.Concat(j.warnings, forecast.Warnings)
			fitted.Explained, err = forecast.Explain(ctx)
		}
		return err
	})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("model %q: %w", m.Name, err))
	}
	if fitted.Explained != nil {
		fitted.ExplainedDates = j.panel.Dates[rows-fitted.Explained.Residuals.Rows : rows]
	}
	return fitted, nil
}

// open starts a model's estimator and selector for as long as use runs.
func (o Orchestrator) open(
	ctx context.Context, j *job, m *planned, threads func() int, use func(backtest.Setup) error,
) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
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
