package session

import (
	"context"
	"fmt"
	"runtime/debug"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Library is a Provider whose components run in this process.
type Library struct {
	components   []risk.Component
	descriptions []risk.Description
}

// NewLibrary offers the given components. Their present options are the defaults.
func NewLibrary(components ...risk.Component) (*Library, error) {
	l := &Library{components: components}
	for _, component := range components {
		d, err := risk.Describe(component)
		if err != nil {
			return nil, err
		}
		if Namesake(l.descriptions, d.Kind, d.Name) >= 0 || d.Name == "" {
			return nil, fmt.Errorf("%T needs a name of its own, not %q", component, d.Name)
		}
		l.descriptions = append(l.descriptions, d)
	}
	return l, nil
}

// Components describes what the library offers.
func (l *Library) Components() []risk.Description { return l.descriptions }

// Plan checks the options, and then lets a component that is a risk.Planner check the job.
func (l *Library) Plan(_ context.Context, choice Choice, shape risk.Shape) (plan risk.Plan, err error) {
	defer catchPanic(&err)
	component, err := configure[risk.Component](l, choice)
	if planner, ok := component.(risk.Planner); ok && err == nil {
		plan, err = planner.Plan(shape)
	}
	if predictor, ok := component.(risk.Predictor); ok && err == nil {
		plan.Lags = new(lagsOf(predictor))
	}
	return plan, err
}

// OpenEstimator starts a session with an empty history.
func (l *Library) OpenEstimator(_ context.Context, choice Choice) (Estimator, error) {
	choice.Kind = risk.KindEstimator
	estimator, err := configure[risk.Estimator](l, choice)
	if err != nil {
		return nil, err
	}
	return &localEstimator{estimator: estimator, fits: map[Handle]risk.Fit{}, engine: kernel.New(1)}, nil
}

// OpenSelector starts a session.
func (l *Library) OpenSelector(_ context.Context, choice Choice) (Selector, error) {
	choice.Kind = risk.KindSelector
	selector, err := configure[risk.Selector](l, choice)
	if err != nil {
		return nil, err
	}
	return localSelector{selector}, nil
}

// OpenPredictor starts a session with no cross-sections.
func (l *Library) OpenPredictor(_ context.Context, choice Choice) (Predictor, error) {
	choice.Kind = risk.KindPredictor
	predictor, err := configure[risk.Predictor](l, choice)
	if err != nil {
		return nil, err
	}
	return newLocalPredictor(predictor)
}

func configure[C risk.Component](l *Library, choice Choice) (none C, err error) {
	index, err := choice.Find(l.descriptions)
	if err != nil {
		return none, err
	}
	component, ok := l.components[index].(C)
	if !ok {
		return none, fmt.Errorf("%q is of another kind: %s", choice.Name, l.descriptions[index].Kind)
	}
	return risk.Configure(component, choice.Options)
}

type localSelector struct {
	selector risk.Selector
}

func (s localSelector) Select(ctx context.Context, step risk.Step) (_ risk.Selection, err error) {
	defer catchPanic(&err)
	return s.selector.Select(ctx, step)
}

func (localSelector) Close() error { return nil }

// catchPanic turns a component's panic into the failure of its own model.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
	}
}
