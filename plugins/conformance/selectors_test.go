package conformance_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/selectors/greedy"
)

// picky is greedy, but for the one flaw that its option names.
type picky struct {
	Flaw string `option:"flaw"`

	last *atomic.Pointer[risk.State] // outlives a step, as a field or a global may
}

func newPicky() *picky { return &picky{last: new(atomic.Pointer[risk.State])} }

func (*picky) Info() risk.Info { return risk.Info{Name: "picky"} }

func (s *picky) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	switch s.Flaw {
	case "ignores the budget":
		step.Budget = nil
	case "remembers in a field":
		if step.State != nil {
			step.State = *s.last.Load()
		}
	case "drops the context":
		ctx = context.WithoutCancel(ctx)
	}
	if !step.Affords(0) && s.Flaw != "needs room" {
		return risk.Selection{Proposals: []risk.Set{{}}}, nil
	}
	selection, err := greedy.New().Select(ctx, step)
	s.last.Store(&selection.State)
	if flaw := selectorFlaws[s.Flaw]; flaw != nil && err == nil {
		flaw(step, &selection)
	}
	return selection, err
}

var selectorFlaws = map[string]func(risk.Step, *risk.Selection){
	"counts from one": func(_ risk.Step, s *risk.Selection) { s.Choice = len(s.Proposals) },
	"unsorted":        func(_ risk.Step, s *risk.Selection) { s.Proposals[0].Candidates = []int{1, 0} },
	"unseeded":        func(_ risk.Step, s *risk.Selection) { s.Choice = rand.IntN(len(s.Proposals)) },
	"reuses its state": func(step risk.Step, s *risk.Selection) {
		copy(step.State, s.State)
	},
	"sorts the scores": func(step risk.Step, _ *risk.Selection) {
		for _, scores := range step.Scores {
			slices.Sort(scores)
		}
	},
	"best starts at zero": func(step risk.Step, s *risk.Selection) {
		best := 0.0
		s.Choice = 0
		for _, scores := range step.Scores {
			for i, score := range scores {
				if score > best {
					best, s.Choice = score, i
				}
			}
		}
	},
	"needs a runner-up": func(_ risk.Step, s *risk.Selection) { s.Proposals[0] = s.Proposals[1] },
}
