package conformance

import (
	"fmt"
	"reflect"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// validProposals tries budgets that the industries block fits with room, fits exactly, and does not fit.
func validProposals(t *trial) error {
	w, _, err := t.usualSelections()
	for _, budget := range []int{industries + 1, industries, 1} {
		if w.budget = &budget; err == nil {
			err = t.walkUnlessRefused(w)
		}
	}
	return err
}

func oneCandidate(t *trial) error {
	w, err := t.usualWalk()
	if err != nil {
		return err
	}
	w.candidates = w.candidates[:1]
	t.lowerUntilTaken(w.shape())
	return t.walkUnlessRefused(w)
}

// nothingToChoose wants the empty set, or a refusal, when the estimator has no room for any exposure.
func nothingToChoose(t *trial) error {
	w := t.newWalk()
	w.budget = new(0)
	return t.walkUnlessRefused(w)
}

func repeatableSteps(t *trial) error {
	w, want, err := t.usualSelections()
	if err != nil {
		return err
	}
	got, err := t.walkThrough(w)
	for i := 0; err == nil && i < len(got); i++ {
		err = during(sameSelection(got[i], want[i]), "at step %d", i+1)
	}
	return during(err, "run again in a new session")
}

// stateCarried takes the steps backwards, so that the State is the only memory that can serve.
func stateCarried(t *trial) error {
	w, want, err := t.usualSelections()
	if err != nil {
		return err
	}
	return t.withSelector(func(selector session.Selector) error {
		for number := len(want) - 1; number > 0; number-- {
			got, err := w.take(t.ctx, selector, w.step(number, want[number-1]))
			if err == nil {
				err = sameSelection(got, want[number])
			}
			if err != nil {
				return during(err, "resumed at step %d from its saved State, which must be all that it remembers", number+1)
			}
		}
		return nil
	})
}

func stepLeavesInputs(t *trial) error {
	if !t.inProcess() {
		return skip("a plugin gets its own copy of each step")
	}
	w, err := t.usualWalk()
	if err != nil {
		return err
	}
	return t.withSelector(func(selector session.Selector) error {
		var last risk.Selection
		for number := range walkSteps {
			lent, kept := w.step(number, last), w.step(number, last)
			if last, err = w.take(t.ctx, selector, lent); err == nil {
				err = sameStep(lent, kept)
			}
			if err != nil {
				return during(err, "at step %d", number+1)
			}
		}
		return nil
	})
}

// shiftedScores rests on this: a change in the returns' units adds one constant to every log-likelihood.
func shiftedScores(t *trial) error {
	w, want, err := t.usualSelections()
	if err != nil {
		return err
	}
	const shift = -138 // as when 30 assets' returns are multiplied by 100
	w.level += shift
	got, err := t.walkThrough(w)
	for i := 0; err == nil && i < len(got); i++ {
		err = during(sameChoice(got[i], want[i]), "at step %d", i+1)
	}
	return during(err, "with %d added to every log-likelihood, which makes them negative as returns in percent do", shift)
}

func (t *trial) usualSelections() (walk, []risk.Selection, error) {
	w, err := t.usualWalk()
	if err != nil {
		return w, nil, err
	}
	selections, err := t.walkThrough(w)
	return w, selections, during(err, "%v", w)
}

func (t *trial) walkUnlessRefused(w walk) error {
	return t.unlessRefused(w.String(), w.shape(), func() error {
		_, err := t.walkThrough(w)
		return err
	})
}

func sameChoice(got, want risk.Selection) error {
	if now, before := spell(got.Proposals[got.Choice]), spell(want.Proposals[want.Choice]); now != before {
		return fmt.Errorf("it chose %s, and before it chose %s", now, before)
	}
	return nil
}

func sameSelection(got, want risk.Selection) error {
	if now, before := spell(got.Proposals...), spell(want.Proposals...); now != before {
		return fmt.Errorf("it proposed %s, and before it proposed %s", now, before)
	}
	if err := sameChoice(got, want); err != nil {
		return err
	}
	return sameState(got.State, want.State)
}

func sameStep(lent, kept risk.Step) error {
	switch {
	case !slices.EqualFunc(lent.Scores, kept.Scores, slices.Equal):
		return fmt.Errorf("it changed the Scores that it was given, from %.5g to %.5g", kept.Scores, lent.Scores)
	case !reflect.DeepEqual(lent.Candidates, kept.Candidates):
		return fmt.Errorf("it changed the Candidates that it was given, from %v to %v", kept.Candidates, lent.Candidates)
	case kept.Budget != nil && *lent.Budget != *kept.Budget:
		return fmt.Errorf("it changed the Budget that it was given, from %d to %d", *kept.Budget, *lent.Budget)
	}
	return during(sameState(lent.State, kept.State), "it changed the State that it was given")
}

// spell writes sets as [0 2], or as [0 2]+3 with three statistical factors.
func spell(sets ...risk.Set) string {
	var text []byte
	for i, set := range sets {
		if i > 0 {
			text = append(text, ' ')
		}
		text = fmt.Append(text, set.Candidates)
		if set.Statistical != nil {
			text = fmt.Appendf(text, "+%d", *set.Statistical)
		}
	}
	return string(text)
}
