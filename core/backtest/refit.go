package backtest

import (
	"context"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factor"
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
	if err := w.advance(ctx, rows); err != nil {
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
	w.propose(fits)
	chosen := fits[selection.Choice]
	w.fitter.lastChoice, w.memory, w.scores = chosen, selection.State, nil
	set := selection.Proposals[selection.Choice]
	if w.Part != nil {
		w.noteRound(selection.Proposals)
	}
	if rows < w.Calendar.First || w.Part != nil { // the choice is never scored, but a checkpoint names it
		w.forecast = &Forecast{Fit: chosen.Fit, Set: set}
		return nil
	}
	return w.adopt(chosen, set)
}

func (w *walker) advance(ctx context.Context, rows int) error {
	update, err := w.feed.advance(rows)
	if err != nil {
		return err
	}
	if w.live = w.feed.live(); len(w.live) == 0 {
		return errNoAssets
	}
	w.mirror.note(update)
	switch {
	case w.Capabilities.Gaps:
	case !w.Tape.Ragged:
		w.drawer.pass(update)
	default:
		err = w.onMirror(func(p risk.Problem) (err error) {
			var drawn bool
			if update, drawn, err = w.drawer.complete(ctx, p, w.known(risk.Set{}), update); drawn {
				w.warn(drawnWarning)
			}
			return err
		})
		if w.saves {
			w.drawer.completed.note(update)
		}
	}
	w.fitter.newRound(update)
	return err
}

// onMirror does some of the host's own work on the model's History, with the model's share of the CPUs.
func (w *walker) onMirror(work func(risk.Problem) error) error {
	history, err := w.mirror.current()
	if err != nil {
		return err
	}
	engine := w.wideEngine()
	defer engine.Rest()
	return work(risk.Problem{History: history, Memory: w.Memory, Seed: w.Seed, Engine: engine})
}

func (w *walker) wideEngine() *kernel.Engine {
	return kernel.Config{ISA: kernel.Best(), Threads: w.Threads(), Tuning: w.Tuning}.New()
}

func (w *walker) known(set risk.Set) factor.Known {
	known := factor.Known{Industries: w.groups.At(w.feed.rows-1, w.feed.assets)}
	if w.feed.exposures != nil {
		known.Factors, known.Exposures = w.feed.exposures.Pick(set.Candidates)
	}
	return known
}

// admit is the only door through which an estimator's model enters the host.
func (w *walker) admit(fit *keptFit) error {
	engine := w.engine
	if fit.Model != nil && fit.Model.Covariance != nil { // a factor form takes less time than waking a thread
		engine = w.wideEngine()
	}
	gaussian, err := factor.NewGaussian(engine, fit.Model)
	engine.Rest()
	if err == nil {
		err = fit.Model.CheckAssets(len(w.feed.assets))
	}
	if err != nil {
		return fmt.Errorf("the estimator returned a bad model: %w", err)
	}
	fit.marginals = &marginals{fit.Model, &marginal{Gaussian: gaussian, columns: fit.Model.Covered()}}
	if w.Capabilities.Loglik {
		return nil
	}
	return w.onMirror(func(p risk.Problem) (err error) {
		fit.Loglik, err = gaussian.InSample(p)
		return err
	})
}

func (w *walker) propose(fits []*keptFit) {
	w.proposals, w.common = make([]*marginals, len(fits)), slices.Clone(w.live)
	for i, fit := range fits {
		w.proposals[i] = fit.marginals
		if covered := fit.Model.Assets; covered != nil {
			w.common = slices.DeleteFunc(w.common, func(column int) bool {
				_, found := slices.BinarySearch(covered, column)
				return !found
			})
		}
	}
}

// adopt makes the chosen fit the forecast of every live asset. Those that it leaves out are filled in by one rule
// for every estimator.
func (w *walker) adopt(fit *keptFit, set risk.Set) error {
	f := &Forecast{Fit: fit.Fit, Set: set, marginals: fit.marginals}
	if f.Model = fit.Model.Among(w.live); f.Model == nil || f.Model.Size() < len(w.live) {
		err := w.onMirror(func(p risk.Problem) (err error) {
			f.Model, f.Thin, err = factor.Extend(p, fit.Model, w.live, w.known(set))
			return err
		})
		if err != nil {
			return err
		}
	}
	if f.Model != fit.Model {
		f.marginals = marginalsOf(f.Model)
	}
	if w.Selector != nil {
		for _, candidate := range set.Candidates {
			f.Selected = append(f.Selected, w.feed.exposures.Candidates[candidate].Name)
		}
	}
	for _, warning := range fit.Warnings {
		w.warn(warning)
	}
	if slices.Contains(w.warnings, drawnWarning) {
		f.Warnings = append(f.Warnings, drawnWarning)
	}
	w.forecast = f
	return nil
}

func (w *walker) warn(warning string) {
	if !slices.Contains(w.warnings, warning) {
		w.warnings = append(w.warnings, warning)
	}
}
