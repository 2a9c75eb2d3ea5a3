package conformance

import (
	"context"
	"fmt"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// headStart is how long work runs before it is cancelled.
const headStart = 250 * time.Millisecond

func cancelledFit(t *trial) error {
	usual, err := t.usualMarket()
	if err != nil {
		return err
	}
	m := t.draw(len(usual.assets)+4*usualAssets, usual.returns.Rows+usualPeriods) // for a fit that lasts
	if t.plan(m.shape()) != nil {
		m = usual
	}
	return t.interrupt(fmt.Sprint("a fit on ", m), func(ctx context.Context, begin func()) error {
		return t.withFitter(m.whole(), func(f *fitter) error {
			f.ctx = ctx
			begin()
			_, err := f.fit(session.Request{Set: m.fullSet()})
			return err
		})
	}, func() error {
		_, err := t.fitCold(usual)
		return err
	})
}

// cancelledStep gives the selector fits that end only when the context that it passes on does.
func cancelledStep(t *trial) error {
	w, err := t.usualWalk()
	if err != nil {
		return err
	}
	return t.interrupt("a step", func(ctx context.Context, begin func()) error {
		return t.withSelector(func(selector session.Selector) error {
			step := w.step(0, risk.Selection{})
			step.InSample = func(passed context.Context, _ []risk.Set) ([]float64, error) {
				select {
				case <-passed.Done():
				case <-t.ctx.Done():
				}
				return nil, context.Canceled
			}
			begin()
			_, err := selector.Select(ctx, step)
			return err
		})
	}, func() error {
		_, err := t.walkThrough(w)
		return err
	})
}

// interrupt cancels work soon after it calls begin, and then wants afterwards to succeed. A plugin's process is
// killed on cancellation, so of a plugin this shows only that it leaves nothing behind that stops the next.
func (t *trial) interrupt(
	what string, work func(ctx context.Context, begin func()) error, afterwards func() error,
) error {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	returned, err := await(ctx, func() error { return work(ctx, func() { time.AfterFunc(headStart, cancel) }) })
	switch {
	case !returned:
		return fmt.Errorf("%s was still running %v after its context was cancelled; "+
			"look at ctx.Err() in every long loop, and pass ctx on", what, patience)
	case ctx.Err() == nil:
		t.note("it finished within %v, before it could be cancelled", headStart)
		return during(err, "in %s", what)
	case !t.inProcess():
		t.note("hyfa kills a cancelled plugin, so this shows only that the next one works")
	}
	return during(afterwards(), "in a new session, after %s was cancelled", what)
}
