package backtest

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// choose asks the selector for its proposals. Without one, the only proposal is every candidate.
func (w *walker) choose(ctx context.Context) (risk.Selection, error) {
	step := risk.Step{Budget: w.Budget, Scores: w.scores, State: w.memory, Seed: w.Seed}
	if w.feed.exposures != nil {
		step.Candidates = w.feed.exposures.Candidates
	}
	if w.Selector == nil {
		return risk.Selection{Proposals: []risk.Set{risk.FullSet(len(step.Candidates))}}, nil
	}
	var inTurn sync.Mutex
	var fitFailure error // the estimator's, whatever the selector makes of it
	step.InSample = func(ctx context.Context, sets []risk.Set) ([]float64, error) {
		inTurn.Lock()
		defer inTurn.Unlock()
		if err := step.CheckSets(sets); err != nil {
			return nil, err
		}
		fits, err := w.fitter.fit(ctx, sets, false)
		if err != nil {
			fitFailure = err
			return nil, err
		}
		logliks := make([]float64, len(fits))
		for i, fit := range fits {
			logliks[i] = fit.Loglik
		}
		return logliks, nil
	}
	selection, err := w.Selector.Select(ctx, step)
	if fitFailure != nil {
		return selection, fitFailure
	}
	return selection, checkSelection(w.Selector, step, selection, err)
}

// opinion asks a selector that has promised to need no fits.
func opinion(ctx context.Context, selector session.Selector, step risk.Step) (risk.Selection, error) {
	step.InSample = func(context.Context, []risk.Set) ([]float64, error) {
		return nil, errors.New("a selector whose plan gives its number of sets must not ask for in-sample likelihoods")
	}
	selection, err := selector.Select(ctx, step)
	return selection, checkSelection(selector, step, selection, err)
}

// checkSelection is the only door through which a selector's answer, or its error, enters the host.
func checkSelection(selector session.Selector, step risk.Step, selection risk.Selection, err error) error {
	switch {
	case err != nil:
	case selection.Choice < 0 || selection.Choice >= len(selection.Proposals):
		err = fmt.Errorf("the selector chose proposal %d of %d", selection.Choice, len(selection.Proposals))
	default:
		err = step.CheckSets(selection.Proposals)
	}
	return session.Testify(selector, err)
}
