// Package tally keeps the decayed sums of forecast scores by which selectors choose.
package tally

import (
	"encoding/binary"
	"errors"
	"fmt"

	"hyfa.dev/hyfa/core/risk"
)

const version = 1

// Tally holds a sum for each of the last step's proposals.
type Tally []entry

type entry struct {
	Key uint64 // what the sum belongs to, from one step to the next
	Sum float64
}

const entrySize = 16

// Carry returns the tally that the step's state holds, after v ← decay·v + score for each period since.
func Carry(step risk.Step, decay float64) (Tally, error) {
	if step.State == nil {
		return nil, nil
	}
	if len(step.State)%entrySize != 1 || step.State[0] != version {
		return nil, errors.New("the selector's memory is damaged, or from another version")
	}
	t := make(Tally, len(step.State)/entrySize)
	if _, err := binary.Decode(step.State[1:], binary.LittleEndian, t); err != nil {
		return nil, err
	}
	for _, scores := range step.Scores {
		if len(scores) != len(t) {
			return nil, fmt.Errorf("%d scores came back for %d proposals", len(scores), len(t))
		}
		for i, score := range scores {
			t[i].Sum = decay*t[i].Sum + score
		}
	}
	return t, nil
}

// Choose selects the proposal with the highest sum. Ties go to the one with fewer factors, and then to the earlier.
// key says which sum a proposal inherits; one that is new starts level with the lowest.
func (t Tally) Choose(step risk.Step, proposals []risk.Set, key func(risk.Set) uint64) (risk.Selection, error) {
	sums, lowest := make(map[uint64]float64, len(t)), 0.0
	for i, e := range t {
		sums[e.Key] = e.Sum
		if i == 0 || e.Sum < lowest {
			lowest = e.Sum
		}
	}
	size := func(i int) int { return risk.CountColumns(step.Candidates, proposals[i].Candidates) }
	next, best := make(Tally, len(proposals)), 0
	for i, set := range proposals {
		next[i] = entry{Key: key(set), Sum: lowest}
		if sum, known := sums[next[i].Key]; known {
			next[i].Sum = sum
		}
		if next[i].Sum > next[best].Sum || next[i].Sum == next[best].Sum && size(i) < size(best) {
			best = i
		}
	}
	state, err := binary.Append([]byte{version}, binary.LittleEndian, next)
	return risk.Selection{Proposals: proposals, Choice: best, State: state}, err
}

// CheckCandidates refuses a job in which nothing can be chosen.
func CheckCandidates(candidates []risk.Candidate, budget *int) error {
	step := risk.Step{Candidates: candidates, Budget: budget}
	for i := range candidates {
		if step.Affords(i) {
			return nil
		}
	}
	if len(candidates) == 0 {
		return errors.New("there is nothing to select from; add an exposures or industries block")
	}
	return fmt.Errorf("no candidate fits within the estimator's %d factors; raise that number", *budget)
}
