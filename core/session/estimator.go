package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

type localEstimator struct {
	estimator risk.Estimator
	history   risk.History
	fits      map[Handle]risk.Fit

	// The engine lasts from batch to batch, so that its threads are still awake for the next.
	engine *kernel.Engine
	config kernel.Config
}

func (s *localEstimator) Close() error {
	s.engine.Rest()
	return nil
}

func (s *localEstimator) Fit(ctx context.Context, batch Batch) (Answers, error) {
	for _, handle := range batch.Release {
		delete(s.fits, handle)
	}
	for _, update := range batch.Updates {
		if err := s.history.Apply(update); err != nil {
			return Answers{}, err
		}
	}
	if !s.estimator.Info().PastExposures {
		s.history.ForgetPastExposures()
	}
	fits, err := s.fitAll(ctx, batch)
	if err != nil {
		return Answers{}, err
	}
	answers := Answers{Fits: fits}
	for i, request := range batch.Requests {
		s.fits[request.To] = fits[i]
		fits[i].Model = nil
		if !request.Export {
			fits[i].State = nil
		}
	}
	for _, handle := range batch.Fetch {
		fit := s.fits[handle]
		if fit.Model == nil {
			return Answers{}, fmt.Errorf("no model has the handle %d", handle)
		}
		answers.Models = append(answers.Models, fit.Model)
		s.fits[handle] = risk.Fit{State: fit.State}
	}
	if batch.ExportMoments {
		answers.Moments = s.history.SaveMoments()
	}
	answers.Explanation, err = s.explain(ctx, batch)
	return answers, err
}

func (s *localEstimator) explain(ctx context.Context, b Batch) (_ *risk.Explanation, err error) {
	defer catchPanic(&err)
	if explainer, ok := s.estimator.(risk.Explainer); ok && b.Explain != nil {
		return explainer.Explain(ctx, s.problemOf(b, *b.Explain))
	}
	return nil, nil
}

func (s *localEstimator) problemOf(b Batch, set risk.Set) risk.Problem {
	return risk.Problem{
		History: &s.history, Memory: b.Memory, Set: set, Seed: b.Seed, Recurring: b.Recurring, Engine: s.engine,
	}
}

func (s *localEstimator) fitAll(ctx context.Context, batch Batch) (fits []risk.Fit, err error) {
	defer catchPanic(&err)
	config := kernel.Config{ISA: kernel.Best(), Threads: batch.Threads, Tuning: batch.Tuning}
	if config != s.config {
		s.engine.Rest()
		s.engine, s.config = config.New(), config
	}
	problems, err := s.problemsOf(batch)
	if err != nil {
		return nil, err
	}
	if batcher, ok := s.estimator.(risk.BatchEstimator); ok && len(problems) > 1 {
		fits, err = batcher.FitBatch(ctx, problems)
	} else {
		fits, err = s.fitSideBySide(ctx, problems)
	}
	switch {
	case err != nil:
	case len(fits) != len(problems):
		err = fmt.Errorf("the estimator returned %d fits for %d problems", len(fits), len(problems))
	case slices.ContainsFunc(fits, func(fit risk.Fit) bool { return fit.Model == nil }):
		err = errNoModel
	}
	return fits, cmp.Or(ctx.Err(), err)
}

var errNoModel = errors.New("the estimator returned no model")

func (s *localEstimator) problemsOf(b Batch) ([]risk.Problem, error) {
	problems := make([]risk.Problem, len(b.Requests))
	for i, r := range b.Requests {
		problems[i] = s.problemOf(b, r.Set)
		problems[i].Start = r.Start
		if r.From != 0 {
			earlier, held := s.fits[r.From]
			if !held { // a cold start in its place would change the result unseen
				return nil, fmt.Errorf("no fit has the handle %d", r.From)
			}
			problems[i].Start = earlier.State
		}
	}
	return problems, nil
}

// fitSideBySide prefers a thread to each fit over many threads to one, which scales better.
func (s *localEstimator) fitSideBySide(ctx context.Context, problems []risk.Problem) ([]risk.Fit, error) {
	fits, failures := make([]risk.Fit, len(problems)), make([]error, len(problems))
	lanes, config := max(1, min(s.engine.Threads(), len(fits))), s.config
	config.Threads /= lanes
	var next atomic.Int64
	s.engine.Parallel(math.MaxInt, lanes, func(int) {
		engine := s.engine
		if lanes > 1 {
			engine = config.New()
			defer engine.Rest()
		}
		for i := int(next.Add(1)) - 1; i < len(fits) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			problems[i].Engine = engine
			if fits[i], failures[i] = s.fit(ctx, problems[i]); failures[i] != nil {
				next.Store(int64(len(fits)))
			}
		}
	})
	return fits, cmp.Or(failures...) // the earliest is the same for any number of lanes
}

func (s *localEstimator) fit(ctx context.Context, p risk.Problem) (_ risk.Fit, err error) {
	defer catchPanic(&err)
	fit, err := s.estimator.Fit(ctx, p)
	if err == nil && fit.Model == nil {
		err = errNoModel
	}
	return fit, err
}
