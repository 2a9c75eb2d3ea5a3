package fixed_test

import (
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/selectors/fixed"
)

func TestChoosesTheNamedInFileOrder(t *testing.T) {
	s := &fixed.Selector{Candidates: []string{"c2", "c0", "c2"}}
	selection, err := s.Select(t.Context(), risk.Step{Candidates: rt.Candidates(1, 1, 3), Budget: new(4)})
	rt.Check(t, err)
	rt.Equal(t, "the selection", selection, risk.Selection{Proposals: []risk.Set{risk.NewSet(0, 2)}})
}

func TestPlanRefusesUnknownNamesAndTooManyFactors(t *testing.T) {
	s := &fixed.Selector{Candidates: []string{"c1", "size"}}
	_, err := s.Plan(risk.Shape{Candidates: rt.Candidates(1, 3), Budget: new(2)})
	rt.Fails(t, err, `no candidate is named "size"; the model has [c0, c1]`, "bring 3 factors", "at most 2")
}
