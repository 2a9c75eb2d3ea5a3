package backtest

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// fitter asks an estimator for fits. It fits a set at most once in a round, and starts it from the same set's fit
// of the round before or, failing that, from the model that was then chosen.
type fitter struct {
	estimator session.Estimator
	threads   func() int
	batch     session.Batch // the model's settings, and what waits for the next round trip

	// admit checks a model that has been fetched, and scores it in sample unless the estimator reports that itself.
	admit         func(*keptFit) error
	reportsLoglik bool

	round, lastRound map[uint64]*keptFit // by the set's key
	lastChoice       *keptFit
	fits             int // spent so far; also the newest handle

	exports bool // this round's fits bring their states, and its models the estimator's moments
	moments []risk.SavedMoments
}

// keptFit is a fit that the estimator's session holds or, with no handle, the State of one from an earlier session.
type keptFit struct {
	risk.Fit
	handle    session.Handle
	fetched   bool
	marginals *marginals // once it is fetched
}

// newRound moves on to new data.
func (f *fitter) newRound(update risk.Update) {
	for _, fit := range f.lastRound {
		if fit.handle != 0 {
			f.batch.Release = append(f.batch.Release, fit.handle)
		}
	}
	f.batch.Updates = append(f.batch.Updates, update)
	f.round, f.lastRound = map[uint64]*keptFit{}, f.round
}

// fit returns this round's fit of each set, with its model if asked.
func (f *fitter) fit(ctx context.Context, sets []risk.Set, withModels bool) ([]*keptFit, error) {
	batch := f.batch
	batch.Threads, batch.ExportMoments = f.threads(), f.exports && withModels
	f.batch.Release, f.batch.Updates = nil, nil

	var fits, requested, fetched []*keptFit
	for _, set := range sets {
		key := set.Key()
		fit := f.round[key]
		if fit == nil {
			f.fits++
			fit = &keptFit{handle: session.Handle(f.fits)}
			request := session.Request{Set: set, To: fit.handle, Export: f.exports}
			if last := cmp.Or(f.lastRound[key], f.lastChoice); last != nil {
				request.From, request.Start = last.handle, last.State
			}
			f.round[key], requested, batch.Requests = fit, append(requested, fit), append(batch.Requests, request)
		}
		if (withModels || !f.reportsLoglik) && !fit.fetched {
			fit.fetched = true
			fetched, batch.Fetch = append(fetched, fit), append(batch.Fetch, fit.handle)
		}
		fits = append(fits, fit)
	}

	answers, err := f.estimator.Fit(ctx, batch)
	if err == nil {
		err = f.take(answers, requested, fetched)
	}
	return fits, session.Testify(f.estimator, err)
}

func (f *fitter) take(answers session.Answers, requested, fetched []*keptFit) error {
	if len(answers.Fits) != len(requested) || len(answers.Models) != len(fetched) {
		return fmt.Errorf("the estimator returned %d fits and %d models, not %d and %d",
			len(answers.Fits), len(answers.Models), len(requested), len(fetched))
	}
	f.moments = answers.Moments
	for i, fit := range requested {
		fit.Fit = answers.Fits[i]
	}
	for i, fit := range fetched {
		fit.Model = answers.Models[i]
		if err := f.admit(fit); err != nil {
			return err
		}
	}
	for _, fit := range requested {
		if math.IsNaN(fit.Loglik) || math.IsInf(fit.Loglik, 0) {
			return fmt.Errorf("the estimator returned an in-sample log-likelihood of %v", fit.Loglik)
		}
	}
	return nil
}
