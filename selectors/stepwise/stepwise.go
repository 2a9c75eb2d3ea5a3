// Package stepwise starts from no candidates, and adds or drops one at a time when the evidence says so.
//
// It proposes its present set, and each set that differs from it by one candidate. A candidate's gain is the
// log-likelihood of the set that has it, less that of the set that lacks it. The gain in sample is steady but biased,
// and the gain in forecasts is fair but noisy. So the expected gain is the one in sample plus its usual surprise:
// the amount by which the forecasts' gain has exceeded it.
package stepwise

import (
	"context"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// Selector is the selector "stepwise".
type Selector struct {
	Decay     float64 `option:"decay" min:"0.9" max:"1" help:"the share of past evidence that is kept each period"`
	Threshold float64 `option:"threshold" min:"0" help:"the standard errors of expected gain that a change needs"`
}

// New returns the selector with its default options.
func New() *Selector { return &Selector{Decay: 0.995, Threshold: 2} }

// Info names the selector.
func (*Selector) Info() risk.Info {
	return risk.Info{Name: "stepwise", Help: "Starts from nothing, and adds or drops a candidate only on evidence."}
}

// Select makes at most one change, and proposes the result first and then its neighbours.
func (s *Selector) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	records, err := recall(step, s.Decay)
	if err != nil {
		return risk.Selection{}, err
	}
	records.keepToBudget(step)
	proposals, err := records.measure(ctx, step)
	if err != nil {
		return risk.Selection{}, err
	}
	if candidate := s.bestChange(records, step); candidate >= 0 {
		records[candidate].Chosen = !records[candidate].Chosen
		if proposals, err = records.measure(ctx, step); err != nil {
			return risk.Selection{}, err
		}
	}
	state, err := records.encode()
	return risk.Selection{Proposals: proposals, State: state}, err
}

// bestChange returns the candidate whose change is surest to pay by the most, or −1 if none passes the threshold.
func (s *Selector) bestChange(records ledger, step risk.Step) int {
	best, most := -1, 0.0
	for candidate, surprise := range records.surprises() {
		r := records[candidate]
		if !r.Proposed || math.IsInf(surprise.variance, 1) {
			continue
		}
		columns := columnsOf(step, candidate)
		gain := r.InSample + columns*surprise.mean
		if r.Chosen {
			gain = -gain
		}
		if assured := gain - s.Threshold*columns*math.Sqrt(surprise.variance); assured > most {
			best, most = candidate, assured
		}
	}
	return best
}

// measure returns the present set and its affordable neighbours, and notes each candidate's gain in sample.
func (l ledger) measure(ctx context.Context, step risk.Step) ([]risk.Set, error) {
	sets := []risk.Set{l.chosen()}
	for candidate := range l {
		changed := slices.Clone(l)
		changed[candidate].Chosen = !l[candidate].Chosen
		neighbour := changed.chosen()
		if l[candidate].Proposed = step.Affords(neighbour.Candidates...); l[candidate].Proposed {
			sets = append(sets, neighbour)
		}
	}
	logliks, err := step.InSample(ctx, sets)
	if err != nil {
		return nil, err
	}
	for candidate, gain := range l.gains(logliks) {
		l[candidate].InSample = gain
	}
	return sets, nil
}

// keepToBudget drops the largest candidates from a set that has outgrown the budget, as when an industry appears.
func (l ledger) keepToBudget(step risk.Step) {
	for set := l.chosen().Candidates; len(set) > 0 && !step.Affords(set...); set = l.chosen().Candidates {
		largest := slices.MaxFunc(set, func(a, b int) int {
			return len(step.Candidates[a].Columns) - len(step.Candidates[b].Columns)
		})
		l[largest].Chosen = false
	}
}

func columnsOf(step risk.Step, candidate int) float64 {
	return float64(max(1, len(step.Candidates[candidate].Columns)))
}
