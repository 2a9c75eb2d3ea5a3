package risk

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Selector decides which candidates an estimator uses. It only proposes sets and reads scores, so it works with any
// estimator that takes exposures.
type Selector interface {
	Component

	// Select must depend on nothing but the options and the step.
	Select(ctx context.Context, step Step) (Selection, error)
}

// Step is what a selector knows at one refit.
type Step struct {
	Candidates []Candidate
	Budget     *int // the most factors that a set may have; nil is no limit

	// Scores[t][p] is the forecast log-likelihood of proposal p of the last step, in the t-th period since.
	// It is empty at the first step.
	Scores [][]float64

	State State // from the last step
	Seed  uint64

	// InSample fits sets on the data so far, side by side, and returns the in-sample log-likelihood of each.
	// A set that is then proposed is not fitted again.
	InSample func(ctx context.Context, sets []Set) ([]float64, error)
}

// Affords reports whether the given candidates fit the budget together.
func (s Step) Affords(candidates ...int) bool {
	return s.Budget == nil || CountColumns(s.Candidates, candidates) <= *s.Budget
}

// CheckSets reports a set that is not one of the step's candidates, or is over its budget.
func (s Step) CheckSets(sets []Set) error {
	for _, set := range sets {
		switch {
		case checkIndexes("", set.Candidates, len(s.Candidates)) != nil:
			return fmt.Errorf("the selector named the set %v, but a set is ascending indexes below %d",
				set.Candidates, len(s.Candidates))
		case !s.Affords(set.Candidates...):
			return fmt.Errorf("the selector named the set %v, which is over the budget of %d factors",
				set.Candidates, *s.Budget)
		case set.Statistical != nil && *set.Statistical < 0:
			return errors.New("the selector asked for a negative number of statistical factors")
		}
	}
	return nil
}

// Extensions returns every set within the budget that is the given one and one more candidate.
func (s Step) Extensions(set Set) []Set {
	var larger []Set
	for candidate := range s.Candidates {
		extended := NewSet(append(slices.Clip(set.Candidates), candidate)...)
		if !slices.Contains(set.Candidates, candidate) && s.Affords(extended.Candidates...) {
			extended.Statistical = set.Statistical
			larger = append(larger, extended)
		}
	}
	return larger
}

// Selection is a selector's answer to a Step.
type Selection struct {
	Proposals []Set // each is fitted now, and scored until the next step
	Choice    int   // the proposal whose forecast is the model's
	State     State
}
