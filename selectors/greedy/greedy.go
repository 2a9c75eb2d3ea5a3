// Package greedy is the factor selection of the hybrid factor analysis paper. With hfa it is the paper's HFA+.
//
// At each refit it ranks the candidates by their in-sample likelihood when fitted alone, and proposes the first one,
// the first two, and so on. It keeps a decayed sum of forecast scores for each length, and chooses the best length.
package greedy

import (
	"cmp"
	"context"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/selectors/internal/tally"
)

// Selector is the selector "greedy".
type Selector struct {
	Decay float64 `option:"decay" min:"0" max:"1" help:"the share of its past scores that a length keeps each period"`
}

// New returns the selector with its default options.
func New() *Selector { return &Selector{Decay: 0.9} }

// Info names the selector.
func (*Selector) Info() risk.Info {
	return risk.Info{Name: "greedy", Help: "Ranks candidates in sample, and takes as many as have lately forecast best."}
}

// Plan refuses a job with nothing to choose.
func (*Selector) Plan(shape risk.Shape) (risk.Plan, error) {
	return risk.Plan{}, tally.CheckCandidates(shape.Candidates, shape.Budget)
}

// Select proposes every prefix of the ranking.
func (s *Selector) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	sums, err := tally.Carry(step, s.Decay)
	if err != nil {
		return risk.Selection{}, err
	}
	ranking, err := rank(ctx, step)
	if err != nil {
		return risk.Selection{}, err
	}
	var members []int
	var prefixes []risk.Set
	for _, candidate := range ranking {
		// An industries block may not fit where a later style still does.
		if step.Affords(append(members, candidate)...) {
			members = append(members, candidate)
			prefixes = append(prefixes, risk.NewSet(members...))
		}
	}
	return sums.Choose(step, prefixes, func(set risk.Set) uint64 { return uint64(len(set.Candidates)) })
}

// rank returns the affordable candidates, best first. Ties go to the smaller, and then to the earlier.
func rank(ctx context.Context, step risk.Step) ([]int, error) {
	if err := tally.CheckCandidates(step.Candidates, step.Budget); err != nil {
		return nil, err
	}
	var ranking []int
	var alone []risk.Set
	for candidate := range step.Candidates {
		if step.Affords(candidate) {
			ranking, alone = append(ranking, candidate), append(alone, risk.NewSet(candidate))
		}
	}
	logliks, err := step.InSample(ctx, alone)
	if err != nil {
		return nil, err
	}
	loglik := make([]float64, len(step.Candidates))
	for i, candidate := range ranking {
		loglik[candidate] = logliks[i]
	}
	slices.SortStableFunc(ranking, func(a, b int) int {
		return cmp.Or(
			cmp.Compare(loglik[b], loglik[a]),
			cmp.Compare(len(step.Candidates[a].Columns), len(step.Candidates[b].Columns)),
		)
	})
	return ranking, nil
}
