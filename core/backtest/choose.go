package backtest

import (
	"context"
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
	switch {
	case fitFailure != nil:
		return selection, fitFailure
	case err != nil:
	case selection.Choice < 0 || selection.Choice >= len(selection.Proposals):
		err = fmt.Errorf("the selector chose proposal %d of %d", selection.Choice, len(selection.Proposals))
	default:
		err = step.CheckSets(selection.Proposals)
	}
	return selection, session.Testify(w.Selector, err)
}
