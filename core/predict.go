package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/predict"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

const predictBlock = "predict"

// Prediction is the job that forecasts returns from exposures, on a rolling window. Its outcome is a *Predicted.
type Prediction struct {
	Name       string
	Predictors []session.Choice // the forecast is the mean of theirs

	Exposures []string  // the blocks or columns that are its features; nil is all
	Except    []string  // those of them to leave out
	From      time.Time // the first date to forecast; zero is the first with a whole window before it
	To        time.Time // the last; zero runs to the end, and forecasts what follows it too

	Rebalance   factortest.Schedule // when a cross-section is taken; the default is as the features are renewed
	MarketValue string              // the field by which portfolios are also weighted
	predict.Settings
}

// Predicted is the outcome of a Prediction.
type Predicted struct {
	Job Prediction // with its predictors' defaults filled in
	*predict.Result
}

// Block implements Job.
func (job Prediction) Block() (kind, name string) { return predictBlock, job.Name }

func (job Prediction) sources() []data.Source { return nil }

// forecaster is a planned Prediction.
type forecaster struct {
	job    Prediction
	setup  predict.Setup
	result *predict.Result // once it has run
}

func (job Prediction) plan(ctx context.Context, o Orchestrator, j *prepared) (work, error) {
	var problems []error
	if job.Predictors = slices.Clone(job.Predictors); len(job.Predictors) == 0 {
		problems = append(problems, errors.New("it needs a predictor"))
	}
	for i, choice := range job.Predictors {
		_, err := o.resolveChoice(&job.Predictors[i], risk.KindPredictor)
		problems = append(problems, risk.Blame(err, "predictor", choice.Name))
	}
	s, err := job.setup(j)
	if err := errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	if err := job.offer(ctx, o, &s); err != nil {
		return nil, err
	}
	s.Workers, s.Tuning = o.workers(), o.Tuning
	s.Open = func(ctx context.Context) (open []session.Predictor, _ error) {
		for _, choice := range job.Predictors {
			predictor, err := o.Provider.OpenPredictor(ctx, choice)
			if err != nil {
				return open, err
			}
			open = append(open, predictor)
		}
		return open, nil
	}
	if o.Progress != nil {
		s.Progress = func(done, total int) { o.Progress(fmt.Sprintf("%s %q", predictBlock, job.Name), done, total) }
	}
	f := &forecaster{job: job, setup: s}
	j.forecasters = append(j.forecasters, f)
	return f.run, nil
}

// offer lets the predictors refuse the job, as it stands at their first training, and notes their lags.
func (job Prediction) offer(ctx context.Context, o Orchestrator, s *predict.Setup) (problems error) {
	shape := risk.Shape{Assets: len(s.Panel.Assets), Periods: min(s.First, s.Window)}
	for _, column := range s.Features.Raw().Columns {
		shape.Candidates = append(shape.Candidates, risk.Candidate{Name: column.Name, Columns: []string{column.Name}})
	}
	for _, choice := range job.Predictors {
		choice.Kind = risk.KindPredictor
		plan, err := o.Provider.Plan(ctx, choice, shape)
		s.Lags = max(s.Lags, *cmp.Or(plan.Lags, new(risk.MostLags)))
		problems = errors.Join(problems, risk.Blame(err, "predictor", choice.Name))
	}
	return problems
}

func (job Prediction) setup(j *prepared) (s predict.Setup, err error) {
	s = predict.Setup{Panel: j.panel, Tape: j.tape, Market: j.market()}
	if s.Features, err = j.candidates(job.Exposures, job.Except); err != nil {
		return s, err
	}
	if s.Settings, err = job.Resolve(len(s.Features.Raw().Columns)); err != nil {
		return s, err
	}
	if err := job.schedule(&s); err != nil {
		return s, err
	}
	if s.StopWhenStale(); job.MarketValue == "" {
		return s, nil
	}
	s.MarketValues, err = j.panel.Field(job.MarketValue, s.End)
	return s, risk.Blame(err, "market_value")
}

func (job Prediction) schedule(s *predict.Setup) error {
	dates := s.Panel.Dates
	s.Schedule(job.Rebalance)
	s.First, s.End = s.Window, len(dates)
	all := len(s.Rows)
	if !job.To.IsZero() {
		s.End = backtest.RowsThrough(dates, job.To)
		s.Rows = slices.DeleteFunc(s.Rows, func(row int) bool { return row >= s.End })
	}
	scored, _ := slices.BinarySearch(s.Rows, s.End)
	if !job.From.IsZero() {
		row, _ := slices.BinarySearchFunc(dates, job.From, time.Time.Compare)
		s.First, _ = slices.BinarySearch(s.Rows, row)
	}
	switch {
	case scored < 2 && len(s.Rows) < all:
		return risk.OptionErrorf("to", "is too early: it takes one cross-section to learn from and one to forecast")
	case !job.To.IsZero() && job.From.After(job.To):
		return risk.OptionErrorf("to", "is before from")
	case scored < 2:
		return risk.OptionErrorf("exposures", "they give %d cross-sections with returns after them, "+
			"and it takes one to learn from and one to forecast", scored)
	case s.First == 0:
		return risk.OptionErrorf("from", "leaves nothing to learn from; the first date that can be forecast is %s",
			data.FormatDate(dates[s.Rows[1]]))
	case s.First >= scored && job.From.IsZero():
		return risk.OptionErrorf("window", "%d leaves nothing to forecast, as there are only %d cross-sections with "+
			"returns after them", s.Window, scored)
	case s.First >= scored:
		return risk.OptionErrorf("from", "is after %s, the last date that can be forecast",
			data.FormatDate(dates[s.Rows[scored-1]]))
	}
	return nil
}

func (f *forecaster) run(ctx context.Context, warn func(string)) (any, error) {
	result, err := predict.Run(ctx, f.setup)
	if err != nil {
		return nil, err
	}
	if s := f.setup; s.First < s.Window {
		warn(fmt.Sprintf("only %d of the window's %d cross-sections come before the first forecast", s.First, s.Window))
	}
	if s := f.setup; s.Stale {
		warn(fmt.Sprintf("the features have no new rows after %s, so nothing is scored after %s",
			data.FormatDate(s.Panel.Dates[s.Rows[len(s.Rows)-1]-1]), data.FormatDate(s.Panel.Dates[s.End-1])))
	}
	if shortest, longest, uneven := f.setup.Uneven(); uneven && f.job.Rebalance == (factortest.Schedule{}) {
		warn(fmt.Sprintf("the features' dates give forecasts that span from %d to %d periods; "+
			"set rebalance_every to make them alike", shortest, longest))
	}
	if len(result.Portfolios.Factors[0].Sorts[0].LongShort.Dates) == 0 {
		warn(fmt.Sprintf("no portfolios, as there are never %d assets with forecasts that differ", result.Quantiles))
	}
	for _, warning := range result.Warnings {
		warn(warning)
	}
	f.result = result
	return &Predicted{f.job, result}, nil
}
