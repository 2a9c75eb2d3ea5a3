// Package session is how the orchestrator talks to estimators, selectors and predictors, wherever they run.
//
// [Library] runs them in this process. A plugin serves a Library over RPC, and the host presents that as another
// [Provider], so both ways share every line of logic.
package session

import (
	"context"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Provider has estimators, selectors and predictors to offer. Many goroutines may use it at once.
type Provider interface {
	// Components describes them. No two have the same name, unless just one of them is a predictor.
	Components() []risk.Description
	// Plan checks a job without running it.
	Plan(ctx context.Context, choice Choice, shape risk.Shape) (risk.Plan, error)
	OpenEstimator(ctx context.Context, choice Choice) (Estimator, error)
	OpenSelector(ctx context.Context, choice Choice) (Selector, error)
	OpenPredictor(ctx context.Context, choice Choice) (Predictor, error)
}

// Fingerprinter is a Provider whose components may read the files that their options name.
type Fingerprinter interface {
	// Fingerprint covers those files, beside all that the Fingerprint of the component's Description does.
	Fingerprint(Choice) string
}

// Fingerprint returns what identifies the code behind a choice. It is empty if the provider has none.
func Fingerprint(p Provider, choice Choice) string {
	if f, ok := p.(Fingerprinter); ok {
		return f.Fingerprint(choice)
	}
	index, err := choice.Find(p.Components())
	if err != nil {
		return ""
	}
	return p.Components()[index].Fingerprint
}

// Estimator is an estimator at work on one model. It keeps that model's History, and its fits by handle.
type Estimator interface {
	Fit(ctx context.Context, batch Batch) (Answers, error)
	Close() error
}

// Selector is a selector at work on one model.
type Selector interface {
	Select(ctx context.Context, step risk.Step) (risk.Selection, error)
	Close() error
}

// Witness is a session that knows more of its own failures than an error says.
type Witness interface {
	// Testify ends the session, and adds to err what would help to find its cause.
	Testify(err error) error
}

// Testify lets a session that is a Witness add to an error about its answers, which may be nil.
func Testify(session any, err error) error {
	if witness, ok := session.(Witness); ok && err != nil {
		return witness.Testify(err)
	}
	return err
}

// Handle names a fit that a session keeps. The caller makes it up; 0 is none.
type Handle uint64

// Batch is one round trip's work, done in the order of its fields.
type Batch struct {
	Release  []Handle // fits to forget
	Updates  []risk.Update
	Requests []Request // fitted side by side
	Fetch    []Handle  // fits whose models are wanted, each at most once
	Explain  *risk.Set // the set whose past is wanted, if the estimator is a risk.Explainer

	ExportMoments bool // return the History's running moments, so that they can be saved

	Memory    risk.Memory
	Seed      uint64
	Recurring bool // see risk.Problem
	Threads   int
	Tuning    kernel.Tuning
}

// Request asks for one fit.
type Request struct {
	Set      risk.Set
	From, To Handle     // the fit to start from, and the name for the new one
	Start    risk.State // a saved state to start from, if From is 0
	Export   bool       // return the new state, so that it can be saved
}

// Answers are the results of a Batch.
type Answers struct {
	Fits   []risk.Fit    // for each request, without the Model, and with the State only if exported
	Models []*risk.Model // for each handle fetched

	Explanation *risk.Explanation   // nil if none was wanted, or the estimator has none
	Moments     []risk.SavedMoments // only if exported
}
