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
	model, err := study.model(name, "with --model")
	if err != nil {
		return nil, err
	}
	study.Models, study.Jobs = []Model{model}, nil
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
