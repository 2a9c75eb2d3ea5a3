package backtest

import (
	"context"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Part is a share of the sets of a selector that plans [risk.Plan.Sets]. Each set starts from its own last fit, so
// the shares need nothing of each other. A part's walk scores its sets and no forecast; [Join] does the rest.
type Part struct{ Index, Of int }

// Round is what a part learns from one refit.
type Round struct {
	Sets   []uint64    // the keys of those that it fitted
	Assets uint64      // identifies the assets that they all cover
	Scores [][]float64 // for each row until the next refit, of each set
}

func owner(set risk.Set, parts int) int { return int(set.Key() % uint64(parts)) }

// sharer proposes a part's share of a selector's sets.
type sharer struct {
	session.Selector
	part Part

	candidates []risk.Candidate
	share      []risk.Set // for those candidates
}

func (s *sharer) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	same := func(a, b risk.Candidate) bool { return a.Name == b.Name && slices.Equal(a.Columns, b.Columns) }
	if s.share == nil || !slices.EqualFunc(step.Candidates, s.candidates, same) {
		all, err := opinion(ctx, s.Selector, risk.Step{Candidates: step.Candidates, Budget: step.Budget, Seed: step.Seed})
		if err != nil {
			return all, err
		}
		s.candidates, s.share = step.Candidates, slices.DeleteFunc(slices.Clone(all.Proposals), func(set risk.Set) bool {
			return owner(set, s.part.Of) != s.part.Index
		})
		if len(s.share) == 0 { // a walk needs some proposal
			s.share = all.Proposals[:1]
		}
	}
	return risk.Selection{Proposals: s.share}, nil
}

// noteRound begins a part's notes on a refit.
func (w *walker) noteRound(sets []risk.Set) {
	round := Round{Assets: risk.Set{Candidates: w.common}.Key()}
	for _, set := range sets {
		round.Sets = append(round.Sets, set.Key())
	}
	w.rounds = append(w.rounds, round)
}
