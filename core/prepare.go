package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/internal/near"
)

// prepared is a study that has passed every check that needs no fit.
type prepared struct {
	study       Study
	panel       *data.Panel
	tape        *screen.Tape
	calendar    backtest.Calendar
	models      []*planned
	jobs        []work
	forecasters []*forecaster
	market      func() *portfolio.Market // made on first use

	characteristics []*signals.Result
	foresight       map[string][]data.Foresight // of the views checked so far, by their names

	readings []data.Reading
	warnings []string
	changes  []data.Change
}

// planned is a model with its options resolved.
type planned struct {
	Model
	capabilities risk.Capabilities
	options      []risk.Option // the estimator's
	view         *data.View
	inputs       backtest.Inputs
	budget       *int
	sets         int // as the selector plans them
}

// setup returns what a model's walk needs of the study.
func (j *prepared) setup(m *planned) backtest.Setup {
	return backtest.Setup{
		Panel: j.panel, Tape: j.tape, View: m.view, Inputs: m.inputs, Calendar: j.calendar,
		Capabilities: m.capabilities, Budget: m.budget, Memory: m.Memory, Seed: m.Seed,
	}
}

// prepare reports as many problems at once as it can.
func (o Orchestrator) prepare(
	ctx context.Context, study Study, schedule func(dates []time.Time) (backtest.Calendar, error),
) (*prepared, error) {
	if len(study.Models) == 0 && (study.Backtest != nil || len(study.Jobs)+len(study.Characteristics) == 0) {
		return nil, errNoModel
	}
	defer o.begin(preparing(study))()
	j := &prepared{study: study, foresight: map[string][]data.Foresight{}}
	var problems []error
	for i, model := range study.Models {
		m, err := o.resolve(model)
		if slices.Index(study.modelNames(), model.Name) < i {
			err = errors.New("another model has the same name")
		}
		j.models, problems = append(j.models, m), append(problems, risk.Blame(err, "model", model.Name))
	}
	var err error
	if j.panel, err = study.load(ctx); err == nil {
		j.calendar, err = schedule(j.panel.Dates)
	}
	if err := errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	if err := o.derive(ctx, j); err != nil {
		return nil, err
	}
	j.absorb(j.panel)
	j.warnings, j.changes = append(j.warnings, screen.Warnings(j.tape.Changes)...), append(j.changes, j.tape.Changes...)
	for _, m := range j.models {
		problems = append(problems, o.plan(ctx, j, m))
	}
	return j, errors.Join(append(problems, o.planJobs(ctx, j))...)
}

// derive screens the panel as far as the models and jobs read it, and adds the characteristics.
func (o Orchestrator) derive(ctx context.Context, j *prepared) (err error) {
	rows, screened := len(j.panel.Dates), j.calendar.End
	if len(j.study.Jobs) > 0 {
		screened = rows
	}
	j.tape = screen.Run(j.panel, screened)
	whole := j.tape
	if screened < rows && len(j.study.Characteristics) > 0 {
		whole = screen.Run(j.panel, rows)
	}
	source := o.signalsOf(j.study, j.panel, whole)
	j.market = source.Market
	j.characteristics, err = addCharacteristics(ctx, source)
	return err
}

// absorb records how a panel's files were read.
func (j *prepared) absorb(p *data.Panel) {
	j.readings, j.warnings = append(j.readings, p.Readings...), append(j.warnings, p.Warnings...)
	j.changes = append(j.changes, p.Changes...)
}

// resolve checks what needs no data.
func (o Orchestrator) resolve(model Model) (*planned, error) {
	m := &planned{Model: model}
	estimator, estimatorErr := o.resolveChoice(&m.Estimator, risk.KindEstimator)
	m.capabilities, m.options = estimator.Needs(m.Estimator.Options), estimator.Options
	var selectorErr, exposuresErr error
	if m.Selector != nil {
		m.Selector = new(*m.Selector)
		_, selectorErr = o.resolveChoice(m.Selector, risk.KindSelector)
	}
	if estimator.Name != "" && !estimator.Exposures {
		unused := fmt.Errorf("estimator %q uses no exposures; use one that does, such as hfa or ols", estimator.Name)
		if m.Selector != nil {
			selectorErr = unused
		} else if len(m.Exposures) > 0 {
			exposuresErr = unused
		}
		m.Exposures = []string{}
	}
	return m, errors.Join(m.Memory.Check(),
		risk.Blame(estimatorErr, "estimator"), risk.Blame(selectorErr, "selector"), risk.Blame(exposuresErr, "exposures"))
}

// resolveChoice finds the chosen component, and fills in the defaults of its options.
func (o Orchestrator) resolveChoice(choice *session.Choice, kind risk.Kind) (risk.Description, error) {
	var names []string
	for _, d := range o.Provider.Components() {
		if d.Kind != kind {
			continue
		}
		if d.Name == choice.Name {
			var err error
			choice.Options, err = d.Resolve(choice.Options)
			return d, err
		}
		names = append(names, d.Name)
	}
	return risk.Description{}, fmt.Errorf("there is no %s %q; %s", kind, choice.Name, near.Hint(choice.Name, names))
}

// plan lets a model's components refuse the job, as it stands at their first fit.
func (o Orchestrator) plan(ctx context.Context, j *prepared, m *planned) (err error) {
	rows := j.calendar.Start(m.Selector != nil)
	if rows < 1 {
		return risk.Blame(fmt.Errorf("leaves model %q nothing to fit on: only %d periods come before the first forecast",
			m.Name, j.calendar.First), "backtest", "warmup")
	}
	if m.view, err = j.columns(m.Exposures); err != nil {
		return risk.Blame(err, "model", m.Name, "exposures")
	}
	if m.inputs, err = j.inputsOf(m); err != nil {
		return risk.Blame(err, "model", m.Name, "estimator")
	}
	shape, err := j.setup(m).Shape(m.Selector != nil)
	if err != nil {
		return err
	}
	plan, err := o.Provider.Plan(ctx, m.Estimator, shape)
	if err != nil || m.Selector == nil {
		return risk.Blame(err, "model", m.Name, "estimator")
	}
	m.budget, shape.Budget = plan.Budget, plan.Budget
	plan, err = o.Provider.Plan(ctx, *m.Selector, shape)
	m.sets = plan.Sets
	return risk.Blame(err, "model", m.Name, "selector")
}
