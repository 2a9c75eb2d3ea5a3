package conformance

import (
	"context"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// fitter is a session with the estimator. Like the host, it checks every model that comes back.
type fitter struct {
	session.Estimator
	ctx    context.Context
	loglik bool          // whether Fit.Loglik means anything
	next   session.Batch // the settings, and the updates that wait for a fit
	assets int
	newest session.Handle
}

// fitted is a whole fit, with its model and its state.
type fitted struct {
	risk.Fit
	handle session.Handle
}

// withFitter lends a new session, on one thread, that has been fed the given update.
func (t *trial) withFitter(first risk.Update, use func(*fitter) error) error {
	estimator, err := t.Provider.OpenEstimator(t.ctx, t.Choice)
	if err != nil {
		return err
	}
	defer estimator.Close()
	f := &fitter{Estimator: estimator, ctx: t.ctx, loglik: t.component.Loglik}
	f.next = session.Batch{Memory: memory, Seed: t.Seed, Threads: 1, Tuning: kernel.DefaultTuning()}
	f.feed(first)
	return use(f)
}

// fitCold fits all of a market in a session of its own.
func (t *trial) fitCold(m market) (fit fitted, err error) {
	err = t.withFitter(m.whole(), func(f *fitter) error {
		fit, err = f.fit(session.Request{Set: m.fullSet()})
		return err
	})
	return fit, err
}

// usualFit returns the usual market, and a cold fit of it.
func (t *trial) usualFit() (market, fitted, error) {
	m, err := t.usualMarket()
	if err != nil {
		return m, fitted{}, err
	}
	fit, err := t.fitCold(m)
	return m, fit, during(err, "on %v", m)
}

func (f *fitter) feed(u risk.Update) {
	f.next.Updates = append(f.next.Updates, u)
	f.assets += len(u.Assets)
}

func (f *fitter) fit(request session.Request) (fitted, error) {
	fits, err := f.fitAll(request)
	if err != nil {
		return fitted{}, err
	}
	return fits[0], nil
}

func (f *fitter) fitAll(requests ...session.Request) ([]fitted, error) {
	batch := f.next
	f.next.Updates = nil
	for _, request := range requests {
		f.newest++
		request.To, request.Export = f.newest, true
		batch.Requests, batch.Fetch = append(batch.Requests, request), append(batch.Fetch, f.newest)
	}
	answers, err := f.Fit(f.ctx, batch)
	if err != nil {
		return nil, err
	}
	if len(answers.Fits) != len(requests) || len(answers.Models) != len(requests) {
		return nil, fmt.Errorf("it answered %d requests with %d fits and %d models",
			len(requests), len(answers.Fits), len(answers.Models))
	}
	fits := make([]fitted, len(requests))
	for i, fit := range answers.Fits {
		fit.Model = answers.Models[i]
		if !f.loglik {
			fit.Loglik = 0
		}
		if err := checkFit(fit, f.assets); err != nil {
			return nil, err
		}
		fits[i] = fitted{fit, batch.Fetch[i]}
	}
	return fits, nil
}

func checkFit(fit risk.Fit, assets int) error {
	_, err := factor.NewGaussian(kernel.New(1), fit.Model)
	if err == nil {
		err = fit.Model.CheckAssets(assets)
	}
	if err == nil && (math.IsNaN(fit.Loglik) || math.IsInf(fit.Loglik, 0)) {
		err = fmt.Errorf("its in-sample log-likelihood is %v", fit.Loglik)
	}
	return during(err, "the estimator returned a bad model")
}
