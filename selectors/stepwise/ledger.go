package stepwise

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"hyfa.dev/hyfa/core/risk"
)

const version = 1

// ledger is the selector's memory: a record for each candidate.
type ledger []record

type record struct {
	Chosen   bool
	Proposed bool    // the set with this candidate changed is among the proposals
	InSample float64 // its gain, at the last step
	Surprise average // for each of its columns
}

// recall returns the ledger that the step's state holds, with the scores since then taken in.
func recall(step risk.Step, decay float64) (ledger, error) {
	l := make(ledger, len(step.Candidates))
	if step.State == nil {
		return l, nil
	}
	if len(step.State) != 1+binary.Size(l) || step.State[0] != version {
		return nil, errors.New("the selector's memory is damaged, or from another version or other candidates")
	}
	if _, err := binary.Decode(step.State[1:], binary.LittleEndian, l); err != nil {
		return nil, err
	}
	proposals := 1
	for _, r := range l {
		if r.Proposed {
			proposals++
		}
	}
	for _, scores := range step.Scores {
		if len(scores) != proposals {
			return nil, fmt.Errorf("%d scores came back for %d proposals", len(scores), proposals)
		}
		for candidate := range l {
			l[candidate].Surprise.fade(decay)
		}
		for candidate, gain := range l.gains(scores) {
			l[candidate].Surprise.add((gain - l[candidate].InSample) / columnsOf(step, candidate))
		}
	}
	return l, nil
}

func (l ledger) encode() (risk.State, error) {
	return binary.Append([]byte{version}, binary.LittleEndian, l)
}

func (l ledger) chosen() risk.Set {
	var set risk.Set
	for candidate, r := range l {
		if r.Chosen {
			set.Candidates = append(set.Candidates, candidate)
		}
	}
	return set
}

// gains yields each proposed candidate and its gain, from the log-likelihoods of the proposals.
func (l ledger) gains(logliks []float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		place := 0
		for candidate, r := range l {
			if !r.Proposed {
				continue
			}
			place++
			gain := logliks[place] - logliks[0]
			if r.Chosen {
				gain = -gain
			}
			if !yield(candidate, gain) {
				return
			}
		}
	}
}
