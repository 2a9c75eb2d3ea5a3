package backtest

import (
	"context"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// refit makes a new forecast from the given number of rows.
func (w *walker) refit(ctx context.Context, rows int) (err error) {
	defer func() {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil {
			err = fmt.Errorf("fitting on the data up to %s: %w", data.FormatDate(w.Panel.Dates[rows-1]), err)
		}
	}()
	if err := w.advance(rows); err != nil {
		return err
	}
	selection, err := w.choose(ctx)
	if err != nil {
		return err
	}
	fits, err := w.fitter.fit(ctx, selection.Proposals, true)
	if err != nil {
		return err
	}
	if err := w.checkProposals(fits); err != nil {
		return err
	}
	chosen := fits[selection.Choice]
	w.fitter.lastChoice, w.memory, w.scores = chosen.handle, selection.State, nil
	if rows < w.Calendar.First { // the warm-up's choices are never used
		return nil
	}
	return w.adopt(chosen.Fit, selection.Proposals[selection.Choice], w.proposals[selection.Choice])
}

func (w *walker) advance(rows int) error {
	update, err := w.feed.advance(rows)
	if err != nil {
		return err
	}
	if w.live = w.feed.live(); len(w.live) == 0 {
		return errNoAssets
	}
	w.fitter.newRound(update)
	w.filler.note(update)
	return nil
}

func (w *walker) checkProposals(fits []*keptFit) (err error) {
	w.proposals, w.common = make([]*marginals, len(fits)), slices.Clone(w.live)
	for i, fit := range fits {
		if w.proposals[i], err = check(w.engine, fit.Model, len(w.feed.assets)); err != nil {
			return err
		}
		if covered := fit.Model.Assets; covered != nil {
			w.common = slices.DeleteFunc(w.common, func(column int) bool {
				_, found := slices.BinarySearch(covered, column)
				return !found
			})
		}
	}
	return nil
}

// adopt makes the chosen fit the forecast, of every live asset.
func (w *walker) adopt(fit risk.Fit, set risk.Set, checked *marginals) (err error) {
	f := &Forecast{Fit: fit, marginals: checked}
	engine := kernel.Config{ISA: kernel.Best(), Threads: w.Threads(), Tuning: w.Tuning}.New()
	defer engine.Rest()
	problem := risk.Problem{Memory: w.Memory, Set: set, Engine: engine}
	if f.Model, f.Thin, err = w.filler.fill(problem, &w.feed, fit.Model, w.live); err != nil {
		return err
	}
	if f.Model != fit.Model {
		f.marginals = &marginals{model: f.Model, latest: &marginal{}}
	}
	if w.Selector != nil {
		for _, candidate := range set.Candidates {
			f.Selected = append(f.Selected, w.feed.exposures.Candidates[candidate].Name)
		}
	}
	for _, warning := range fit.Warnings {
		if !slices.Contains(w.warnings, warning) {
			w.warnings = append(w.warnings, warning)
		}
	}
	w.forecast = f
	return nil
}
