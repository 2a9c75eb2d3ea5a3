package backtest

import (
	"cmp"
	"context"

	"hyfa.dev/hyfa/core/session"
)

// Open gives the setup its estimator, and its selector if there is one, for as long as use runs.
func (s Setup) Open(
	ctx context.Context, p session.Provider, estimator session.Choice, selector *session.Choice, use func(Setup) error,
) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.Estimator, err = p.OpenEstimator(ctx, estimator); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer s.Estimator.Close()
	if selector != nil {
		if s.Selector, err = p.OpenSelector(ctx, *selector); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		defer s.Selector.Close()
	}
	return use(s)
}
