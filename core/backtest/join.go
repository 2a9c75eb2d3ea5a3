package backtest

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// ErrApart is the error of parts that do not add up to the whole walk, to the bit: some set came late, or the sets
// cover different assets. The model must then be walked whole.
var ErrApart = errors.New("the parts of the search do not add up")

// Script is a selector that knows its choices. It proposes a set only until the last refit that chooses it, since
// that fit needs the chain of warm starts before it and nothing else.
type Script struct {
	Fits    int     // that the whole search takes
	Seconds float64 // that its parts took

	choices []risk.Set     // for each refit
	chosen  []risk.Set     // those of them that are used, each once
	last    map[uint64]int // the last refit that uses each
}

// Join runs the setup's selector over the scores of its parts' records. With the script in its place, a walk gives
// the scores of the whole search.
func Join(ctx context.Context, s Setup, parts []Record) (*Script, error) {
	script, roster := &Script{last: map[uint64]int{}}, newRoster(s.Tape, len(s.Panel.Assets))
	step := risk.Step{Budget: s.Budget, Seed: s.Seed}
	for rows := s.Calendar.Start(true); rows < s.Calendar.End; rows = s.Calendar.after(rows) {
		roster.advance(rows)
		exposures, err := s.View.AtAmong(rows-1, roster.assets)
		if err != nil {
			return nil, err
		}
		step.Candidates = exposures.Candidates
		selection, err := opinion(ctx, s.Selector, step)
		if err != nil {
			return nil, err
		}
		if step.Scores, err = scoresOf(selection.Proposals, parts, len(script.choices)); err != nil {
			return nil, err
		}
		step.State = selection.State
		script.Fits += len(selection.Proposals)
		script.add(selection.Proposals[selection.Choice], rows >= s.Calendar.First)
	}
	for _, part := range parts {
		script.Seconds += part.Seconds
	}
	return script, nil
}

// scoresOf gathers the scores that follow a refit.
func scoresOf(sets []risk.Set, parts []Record, refit int) ([][]float64, error) {
	first := parts[0].Rounds[refit]
	scores := make([][]float64, len(first.Scores))
	for _, set := range sets {
		rounds, key := parts[owner(set, len(parts))].Rounds, set.Key()
		round, before := rounds[refit], rounds[max(refit-1, 0)]
		at := slices.Index(round.Sets, key)
		if at < 0 || round.Assets != first.Assets || !slices.Contains(before.Sets, key) {
			return nil, ErrApart
		}
		for row := range scores {
			scores[row] = append(scores[row], round.Scores[row][at])
		}
	}
	return scores, nil
}

func (s *Script) add(choice risk.Set, used bool) {
	if used {
		if _, known := s.last[choice.Key()]; !known {
			s.chosen = append(s.chosen, choice)
		}
		s.last[choice.Key()] = len(s.choices)
	}
	s.choices = append(s.choices, choice)
}

// Select gives the next refit's choice. Its state counts the refits.
func (s *Script) Select(_ context.Context, step risk.Step) (risk.Selection, error) {
	refit, _ := binary.Uvarint(step.State)
	selection := risk.Selection{State: binary.AppendUvarint(nil, refit+1)}
	for _, set := range s.chosen {
		if set.Key() == s.choices[refit].Key() {
			selection.Choice = len(selection.Proposals)
		}
		if s.last[set.Key()] >= int(refit) {
			selection.Proposals = append(selection.Proposals, set)
		}
	}
	return selection, nil
}

// Close does nothing.
func (*Script) Close() error { return nil }

var _ session.Selector = (*Script)(nil)
