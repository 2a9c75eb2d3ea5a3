package selectors_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/selectors/exhaustive"
	"hyfa.dev/hyfa/selectors/greedy"
)

// script drives a selector with made-up likelihoods.
type script struct {
	risk.Selector
	step  risk.Step
	alone []float64 // each candidate's in-sample ℓ
}

// next hands over the scores of the last proposals, and returns the new ones and the choice, as text.
func (s *script) next(t *testing.T, scores ...[]float64) (proposals, choice string) {
	t.Helper()
	s.step.Scores = scores
	s.step.InSample = func(_ context.Context, sets []risk.Set) (logliks []float64, _ error) {
		for _, set := range sets {
			logliks = append(logliks, s.alone[set.Candidates[0]])
		}
		return logliks, nil
	}
	selection, err := s.Select(t.Context(), s.step)
	rt.Check(t, err)
	s.step.State = selection.State
	var sets [][]int
	for _, set := range selection.Proposals {
		sets = append(sets, set.Candidates)
	}
	return fmt.Sprint(sets), fmt.Sprint(sets[selection.Choice])
}

func (s *script) chooses(t *testing.T, want string, scores ...[]float64) {
	t.Helper()
	_, choice := s.next(t, scores...)
	rt.Equal(t, "the choice", choice, want)
}

func TestGreedyRemembersLengthsAndNotMembers(t *testing.T) {
	s := script{&greedy.Selector{Decay: 0.5}, risk.Step{Candidates: rt.Candidates(1, 1, 1)}, []float64{1, 3, 2}}
	proposals, choice := s.next(t)
	rt.Equal(t, "the first step", proposals+choice, "[[1] [1 2] [0 1 2]][1]")
	s.chooses(t, "[1 2]", []float64{0, 8, 0}) // sums: 0, 8, 0
	s.alone = []float64{3, 1, 2}
	s.chooses(t, "[0 2]", []float64{0, 0, 3})                     // 0, 4, 3
	s.chooses(t, "[0 1 2]", []float64{0, 0, 1})                   // 0, 2, 2.5
	s.chooses(t, "[0 2]", []float64{8, 0, 0}, []float64{0, 4, 0}) // 4, 4.5, 0.625
}

func TestGreedyKeepsToTheBudgetAndBreaksTies(t *testing.T) {
	for want, c := range map[string]struct {
		columns []int
		alone   []float64
	}{
		"[[1] [1 2]]":         {[]int{5, 1, 1}, []float64{9, 2, 1}}, // a block that never fits
		"[[0] [0 2]]":         {[]int{1, 4, 1}, []float64{3, 2, 1}}, // a block that fits only alone
		"[[1] [1 2] [0 1 2]]": {[]int{2, 1, 1}, []float64{7, 7, 7}}, // smaller first, then earlier
	} {
		s := script{greedy.New(), risk.Step{Candidates: rt.Candidates(c.columns...), Budget: new(4)}, c.alone}
		got, _ := s.next(t)
		rt.Equal(t, "the proposals", got, want)
	}
}

func TestExhaustiveRemembersEachSet(t *testing.T) {
	s := script{
		Selector: &exhaustive.Selector{Decay: 0.5, MaxSets: 5},
		step:     risk.Step{Candidates: rt.Candidates(2, 1, 2), Budget: new(3)},
	}
	proposals, choice := s.next(t)
	rt.Equal(t, "the first step", proposals+choice, "[[0] [0 1] [1] [1 2] [2]][1]")
	s.chooses(t, "[0 1]", []float64{0, 8, 0, 8, 0}) // a tie in size goes to file order
	s.chooses(t, "[2]", []float64{0, 0, 0, 0, 4})   // a tie in score goes to the smaller
	s.chooses(t, "[1 2]", []float64{0, 0, 0, 1, 0})

	s.step.Candidates = rt.Candidates(3, 1, 2) // a new industry puts [0 1] over the budget
	proposals, choice = s.next(t, make([]float64, 5))
	rt.Equal(t, "the step after growth", proposals+choice, "[[0] [1] [1 2] [2]][1 2]")
}

func TestExhaustiveCountsASearchWithoutListingIt(t *testing.T) {
	styles := func(n int) []risk.Candidate { return rt.Candidates(slices.Repeat([]int{1}, n)...) }
	_, err := exhaustive.New().Plan(risk.Shape{Candidates: styles(10)})
	rt.Check(t, err)
	_, err = exhaustive.New().Plan(risk.Shape{Candidates: styles(50), Budget: new(2)})
	rt.Fails(t, err, "1275 sets", "set max_sets = 1275") // 50 + 50·49/2

	_, err = exhaustive.New().Plan(risk.Shape{Candidates: styles(70)})
	rt.Fails(t, err, "1180591620717411303423 sets", "allows 1024; name fewer") // 2⁷⁰ − 1, which no option can allow
}

func TestImpossibleStepsAreRefused(t *testing.T) {
	for _, selector := range []risk.Selector{greedy.New(), exhaustive.New()} {
		for want, step := range map[string]risk.Step{
			"nothing to select from": {},
			"no candidate fits":      {Candidates: rt.Candidates(3), Budget: new(2)},
			"damaged":                {Candidates: rt.Candidates(1), State: risk.State("junk")},
		} {
			_, err := selector.Select(t.Context(), step)
			rt.Fails(t, err, want)
		}
	}
}
