package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	return answers, nil
}

// fitAll prefers a thread to each fit over many threads to one, which scales better.
func (s *localEstimator) fitAll(ctx context.Context, batch Batch) ([]risk.Fit, error) {
	fits, failures := make([]risk.Fit, len(batch.Requests)), make([]error, len(batch.Requests))
	config := kernel.Config{ISA: kernel.Best(), Threads: batch.Threads, Tuning: batch.Tuning}
	if config != s.config {
		s.engine.Rest()
		s.engine, s.config = config.New(), config
	}
	lanes := max(1, min(s.engine.Threads(), len(fits)))
	config.Threads /= lanes
	var next atomic.Int64
	s.engine.Parallel(math.MaxInt, lanes, func(int) {
		engine := s.engine
		if lanes > 1 {
			engine = config.New()
			defer engine.Rest()
		}
		for i := int(next.Add(1)) - 1; i < len(fits) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if fits[i], failures[i] = s.fit(ctx, batch, batch.Requests[i], engine); failures[i] != nil {
				next.Store(int64(len(fits)))
			}
		}
	})
	// The earliest failure is the same for any number of lanes.
	return fits, cmp.Or(ctx.Err(), cmp.Or(failures...))
}

func (s *localEstimator) fit(ctx context.Context, b Batch, r Request, e *kernel.Engine) (_ risk.Fit, err error) {
	defer catchPanic(&err)
	problem := risk.Problem{
		History: &s.history, Memory: b.Memory, Set: r.Set, Start: r.Start, Seed: b.Seed,
		Recurring: b.Recurring, Engine: e,
	}
	if r.From != 0 {
		earlier, held := s.fits[r.From]
		if !held { // a cold start in its place would change the result unseen
			return risk.Fit{}, fmt.Errorf("no fit has the handle %d", r.From)
		}
		problem.Start = earlier.State
	}
	fit, err := s.estimator.Fit(ctx, problem)
	if err == nil && fit.Model == nil {
		err = errors.New("the estimator returned no model")
	}
	return fit, err
}
