package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
)

// Fit fits one model from a cold start, on all rows up to and including date. A selector first walks the backtest's
// warm-up. The name may be empty if the study has one model, and a zero date means the last.
func (o Orchestrator) Fit(ctx context.Context, study Study, name string, date time.Time) (*Fitted, error) {
	j, err := o.prepareFit(ctx, study, name, date)
	if err != nil {
		return nil, err
	}
	fitted, err := o.fit(ctx, j, backtest.Latest)
	if err == nil {
		fitted.Labels = j.labels(fitted)
	}
	return fitted, err
}

// prepareFit prepares a study of the one model, whose calendar scores nothing.
func (o Orchestrator) prepareFit(ctx context.Context, study Study, name string, date time.Time) (*prepared, error) {
	model, err := study.Model(name)
	if err != nil {
		return nil, err
	}
	study.Models, study.Jobs = []Model{model}, nil
	return o.prepare(ctx, study, func(dates []time.Time) (backtest.Calendar, error) {
		return study.calendarThrough(dates, date)
	})
}

// Model returns the model that [Orchestrator.Fit] takes a name to mean.
func (s Study) Model(name string) (Model, error) { return s.model(name, "with --model") }

// fit exports the forecast with which a walk of j's one model ends.
func (o Orchestrator) fit(
	ctx context.Context, j *prepared, walk func(context.Context, backtest.Setup) (*backtest.Forecast, error),
) (*Fitted, error) {
	m, rows := j.models[0], j.calendar.End
	fitted := &Fitted{
		Audit: j.audit(j.study.Data), Changes: j.changes,
		Name: m.Name, Estimator: m.Estimator.Name, Selector: m.selectorName(),
		Date: j.panel.Dates[rows-1], Periods: rows, PeriodsPerYear: j.panel.PeriodsPerYear,
	}
	err := o.open(ctx, j, m, func(s backtest.Setup) error {
		began := time.Now()
		forecast, err := walk(ctx, s)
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
