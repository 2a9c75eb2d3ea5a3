// Package fixed chooses the same named candidates at every refit. It is the baseline for selectors that search.
package fixed

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/risk"
)

// Selector is the selector "fixed".
type Selector struct {
	Candidates []string `option:"candidates" help:"the columns of exposures and the industries blocks to use"`
}

// New returns the selector with its default options, which choose nothing.
func New() *Selector { return &Selector{} }

// Info names the selector.
func (*Selector) Info() risk.Info {
	return risk.Info{Name: "fixed", Help: "Takes the candidates that it is told to, at every refit."}
}

// Plan refuses names that are no candidate's, and more factors than the budget.
func (s *Selector) Plan(shape risk.Shape) (risk.Plan, error) {
	_, err := s.set(risk.Step{Candidates: shape.Candidates, Budget: shape.Budget})
	return risk.Plan{}, err
}

// Select proposes the named set alone.
func (s *Selector) Select(_ context.Context, step risk.Step) (risk.Selection, error) {
	set, err := s.set(step)
	return risk.Selection{Proposals: []risk.Set{set}}, err
}

func (s *Selector) set(step risk.Step) (risk.Set, error) {
	var set risk.Set
	var known []string
	for i, candidate := range step.Candidates {
		if known = append(known, candidate.Name); slices.Contains(s.Candidates, candidate.Name) {
			set.Candidates = append(set.Candidates, i)
		}
	}
	var problems []error
	for _, name := range s.Candidates {
		if !slices.Contains(known, name) {
			problems = append(problems, risk.OptionErrorf("candidates",
				"no candidate is named %q; the model has [%s]", name, strings.Join(known, ", ")))
		}
	}
	if !step.Affords(set.Candidates...) {
		problems = append(problems, risk.OptionErrorf("candidates",
			"they bring %d factors, but the estimator takes at most %d; name fewer, or raise that number",
			risk.CountColumns(step.Candidates, set.Candidates), *step.Budget))
	}
	return set, errors.Join(problems...)
}
