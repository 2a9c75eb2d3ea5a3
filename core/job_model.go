package core

import (
	"context"
	"slices"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/risk"
)

// jobModel is one of the study's models, planned for the dates on which a job needs it.
type jobModel struct {
	*planned
	study *prepared // with the job's calendar
}

// useModel gives the desk the named model, or the study's only one.
func (d *desk) useModel(ctx context.Context, o Orchestrator, name string) error {
	model, err := d.study.model(name, `with model = "NAME"`)
	if err != nil {
		return risk.Blame(err, "model")
	}
	own, m := *d.prepared, *d.models[slices.Index(d.study.modelNames(), model.Name)]
	first, last := d.rows[0], d.rows[len(d.rows)-1]

	// A selector keeps the backtest's warm-up and pace. Any other model is fitted only when it is needed.
	schedule := backtest.Schedule{RefitEvery: d.RebalanceEvery}
	if m.Selector != nil {
		if schedule = (backtest.Schedule{}); d.study.Backtest != nil {
			schedule = *d.study.Backtest
		}
	}
	if last > first {
		last++ // a calendar's last row is only scored
	}
	if own.calendar, err = schedule.Between(first, last); err != nil {
		return err
	}
	d.model = &jobModel{&m, &own}
	return o.plan(ctx, &own, &m)
}

// issue calls use for each row, with the model as fitted before it. A nil jobModel issues nil.
func (m *jobModel) issue(
	ctx context.Context, o Orchestrator, rows []int, warn func(string), use func(int, *backtest.Issued) error,
) error {
	if m == nil {
		for _, row := range rows {
			if err := use(row, nil); err != nil {
				return err
			}
		}
		return nil
	}
	return o.open(ctx, m.study, m.planned, func(s backtest.Setup) error {
		warnings, err := backtest.Issue(ctx, s, rows, use)
		for _, warning := range warnings {
			warn(warning)
		}
		return err
	})
}
