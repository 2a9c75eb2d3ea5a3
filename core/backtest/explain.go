package backtest

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Explained is the past behind a forecast, with a column for each of the forecast's assets, and not the History's.
type Explained struct {
	risk.Explanation
	Inferred bool // the estimator has no factor returns of its own, so these are the model's expectations
}

// explain returns nil for a model with no factor form. It must follow the last refit.
func (w *walker) explain(ctx context.Context) (*Explained, error) {
	model := w.forecast.Model
	if model.Covariance != nil {
		return nil, nil
	}
	batch := w.fitter.batch
	batch.Threads, batch.Explain = w.Threads(), &w.forecast.Set
	answers, err := w.Estimator.Fit(ctx, batch)
	own := answers.Explanation
	if err == nil && own != nil {
		if err = own.Check(w.feed.rows, len(w.feed.assets), len(model.Factors)); err != nil {
			err = fmt.Errorf("the estimator returned a bad explanation: %w", err)
		}
	}
	if err != nil {
		return nil, session.Testify(w.Estimator, err)
	}
	e := &Explained{Inferred: own == nil}
	return e, w.onMirror(func(p risk.Problem) (err error) {
		if own != nil {
			e.FactorReturns = own.FactorReturns
		} else if e.FactorReturns, err = factor.Infer(p, model); err != nil {
			return err
		}
		e.addResiduals(p, model, own)
		return nil
	})
}

// addResiduals takes the estimator's own, if there are any, and otherwise what the model's exposures leave.
// The estimator may have none for thin assets, and has some for drawn returns, which were never real.
func (e *Explained) addResiduals(p risk.Problem, model *risk.Model, own *risk.Explanation) {
	all, assets, rows := p.History.Returns(), model.Covered(), e.FactorReturns.Rows
	returns, exposures := kernel.NewMatrix(rows, len(assets)), kernel.NewMatrix(len(model.Factors), len(assets))
	returns.Gather(all.Slice(all.Rows-rows, all.Rows), assets)
	if model.Exposures != nil {
		exposures.Transpose(kernel.View(model.Exposures))
	}
	e.Residuals = factor.Residuals(p.Engine, returns, e.FactorReturns, exposures)
	if own == nil {
		return
	}
	for i, asset := range assets {
		if len(own.Alphas) > 0 {
			e.Alphas, e.AlphaTs = append(e.Alphas, own.Alphas[asset]), append(e.AlphaTs, own.AlphaTs[asset])
		}
		explained := false
		for t := range rows {
			explained = explained || !math.IsNaN(own.Residuals.At(t, asset))
		}
		for t := range rows {
			if !math.IsNaN(returns.At(t, i)) && (explained || floats.HasNaN(e.FactorReturns.Row(t))) {
				e.Residuals.Set(t, i, own.Residuals.At(t, asset))
			}
		}
	}
}
