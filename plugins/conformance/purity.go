package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// laterPeriods come between a cold fit and the warm one after it.
const laterPeriods = 3

// refits is a way to run two rounds of fits: cold, and then warm on a few more periods.
type refits struct {
	name     string
	threads  int
	together bool     // all the sets go in one batch
	resume   []fitted // a first round from another session, whose states take the place of this one's
}

// repeatableFits wants the same bits however the host arranges the work.
func repeatableFits(t *trial) error {
	m, err := t.usualMarket()
	if err != nil {
		return err
	}
	sets := []risk.Set{m.fullSet(), m.fullSet()}
	if m.candidates != nil {
		sets = append(sets, risk.NewSet(0), risk.NewSet(1, 2))
	}
	want, err := refits{threads: 1}.run(t, m, sets)
	if err != nil {
		return during(err, "on %v", m)
	}
	for _, way := range []refits{
		{name: "in a new session", threads: 1},
		{name: "on several threads in place of one", threads: 4},
		{name: "side by side in one batch", threads: 4, together: true},
		{name: "in a new session, from a saved state", threads: 1, resume: want[:len(sets)]},
	} {
		got, err := way.run(t, m, sets)
		for i := 0; err == nil && i < len(got); i++ {
			err = identical(m, got[i], want[i])
		}
		if err != nil {
			return during(err, "fitted again %s", way.name)
		}
	}
	return nil
}

// run returns the cold fit of each set, and then the warm ones.
func (r refits) run(t *trial, m market, sets []risk.Set) (fits []fitted, err error) {
	requests := make([]session.Request, len(sets))
	for i, set := range sets {
		requests[i].Set = set
	}
	perBatch, early := 1, m.returns.Rows-laterPeriods
	if r.together {
		perBatch = len(sets)
	}
	err = t.withFitter(m.update(0, early), func(f *fitter) error {
		// The market is so small that the kernel would otherwise leave its threads idle.
		f.next.Threads, f.next.Tuning.ThreadWork, f.next.Recurring = r.threads, 1, true
		round := func() error {
			for batch := range slices.Chunk(requests, perBatch) {
				more, err := f.fitAll(batch...)
				if err != nil {
					return err
				}
				fits = append(fits, more...)
			}
			return nil
		}
		// Even a resumed session needs its first round, for S to be summed in the same order.
		if err := round(); err != nil {
			return err
		}
		for i := range requests {
			if r.resume == nil {
				requests[i].From = fits[i].handle
			} else {
				requests[i].Start = slices.Clone(r.resume[i].State)
			}
		}
		f.feed(m.update(early, m.returns.Rows))
		return round()
	})
	return fits, err
}

// fitLeavesInputs looks at the inputs themselves, which a History in this process borrows. Of another process's
// copies, it can see only whether a second fit differs.
func fitLeavesInputs(t *trial) error {
	m, err := t.usualMarket()
	if err != nil {
		return err
	}
	lent := m.whole()
	return t.withFitter(lent, func(f *fitter) error {
		f.next.Recurring = true
		first, err := fitTwice(f, m, session.Request{Set: m.fullSet()}, "History")
		if changed := sameUpdate(m, lent); changed != nil {
			return changed
		}
		if err != nil {
			return err
		}
		before := slices.Clone(first.State)
		_, err = fitTwice(f, m, session.Request{Set: m.fullSet(), From: first.handle}, "State")
		if changed := sameState(first.State, before); changed != nil {
			return during(changed, "it changed the State that it was given")
		}
		return err
	})
}

func fitTwice(f *fitter, m market, request session.Request, suspect string) (fitted, error) {
	first, err := f.fit(request)
	if err != nil {
		return first, err
	}
	second, err := f.fit(request)
	if err == nil {
		err = identical(m, second, first)
	}
	return first, during(err, "fitted twice in one session, as if the first fit had changed its %s "+
		"or left something in the estimator", suspect)
}

func sameUpdate(m market, lent risk.Update) error {
	for period := range m.returns.Rows {
		for asset, want := range m.returns.Row(period) {
			if got := lent.Returns.At(period, asset); got != want {
				return fmt.Errorf("it changed the History: the return of %s in period %d went from %.6g to %.6g; "+
					"work on a copy", m.assets[asset], period, want, got)
			}
		}
	}
	if !reflect.DeepEqual(lent, m.whole()) {
		return errors.New("it changed the History's exposures or fields; work on a copy")
	}
	return nil
}
