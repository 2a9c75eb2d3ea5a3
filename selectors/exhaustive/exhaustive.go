// Package exhaustive proposes every non-empty set of candidates within the factor budget, keeps a decayed sum of
// forecast scores for each, and chooses the best.
package exhaustive

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/selectors/internal/tally"
)

// mostBits bounds the number that an option can hold.
const mostBits = 53

// Selector is the selector "exhaustive".
type Selector struct {
	Decay   float64 `option:"decay" min:"0" max:"1" help:"the share of its past scores that a set keeps each period"`
	MaxSets int     `option:"max_sets" min:"1" help:"refuse a search of more sets than this; every refit fits each"`
}

// New returns the selector with its default options, which allow every set of ten candidates.
func New() *Selector { return &Selector{Decay: 0.9, MaxSets: 1024} }

// Info names the selector.
func (*Selector) Info() risk.Info {
	return risk.Info{Name: "exhaustive", Help: "Fits every set of candidates, and takes the best recent forecaster."}
}

// Plan refuses a search that is too big, or empty.
func (s *Selector) Plan(shape risk.Shape) (risk.Plan, error) {
	if err := tally.CheckCandidates(shape.Candidates, shape.Budget); err != nil {
		return risk.Plan{}, err
	}
	sets := count(shape)
	if sets.Cmp(big.NewInt(int64(s.MaxSets))) <= 0 {
		return risk.Plan{Sets: int(sets.Int64())}, nil
	}
	advice := "name fewer exposures, or use greedy"
	if sets.BitLen() <= mostBits {
		advice = fmt.Sprintf("set max_sets = %v to run it anyway, %s", sets, advice)
	}
	return risk.Plan{}, risk.OptionErrorf("max_sets",
		"%d candidates make %v sets to fit at every refit, and max_sets allows %d; %s",
		len(shape.Candidates), sets, s.MaxSets, advice)
}

// count returns the number of non-empty sets within the budget, without listing them.
func count(shape risk.Shape) *big.Int {
	budget := shape.Columns()
	if shape.Budget != nil {
		budget = min(budget, *shape.Budget)
	}
	ways := make([]big.Int, budget+1) // by number of factors
	ways[0].SetInt64(1)
	for _, candidate := range shape.Candidates {
		for size := budget; size >= len(candidate.Columns); size-- {
			ways[size].Add(&ways[size], &ways[size-len(candidate.Columns)])
		}
	}
	total := big.NewInt(-1)
	for size := range ways {
		total.Add(total, &ways[size])
	}
	return total
}

// Select proposes every set.
func (s *Selector) Select(_ context.Context, step risk.Step) (risk.Selection, error) {
	if _, err := s.Plan(risk.Shape{Candidates: step.Candidates, Budget: step.Budget}); err != nil {
		return risk.Selection{}, err
	}
	sums, err := tally.Carry(step, s.Decay)
	if err != nil {
		return risk.Selection{}, err
	}
	return sums.Choose(step, extend(nil, step, nil), risk.Set.Key)
}

// extend appends, in file order, every affordable set that begins with members.
func extend(sets []risk.Set, step risk.Step, members []int) []risk.Set {
	next := 0
	if len(members) > 0 {
		next = members[len(members)-1] + 1
	}
	for ; next < len(step.Candidates); next++ {
		if longer := append(slices.Clip(members), next); step.Affords(longer...) {
			sets = extend(append(sets, risk.Set{Candidates: longer}), step, longer)
		}
	}
	return sets
}
