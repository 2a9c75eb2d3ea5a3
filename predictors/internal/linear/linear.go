// Package linear is the engine of the predictors whose forecast is b + w·x: least squares and its shrunken forms, which
// need only a window's second moments, and support vector regression, which needs its rows.
//
// Hyper-parameters have scikit-learn's meaning. One that is nil is chosen by validation on whole dates.
package linear

import (
	"context"
	"errors"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

var (
	errNoReturns = errors.New("the window has no returns to learn from")
	errOverflow  = errors.New("a feature or a return is too large to be squared")
)

const (
	warnOneDate   = "validation needs two dates with returns, so each open hyper-parameter is the middle of its grid"
	warnConstant  = "every coefficient is 0, so every asset has the same forecast"
	warnUnsettled = "the solver reached its limit of steps, so the coefficients are approximate"
)

// Defaults returns the options that all linear predictors share.
func Defaults() target.Options { return target.Options{Target: target.Raw} }

// Method is a way to get coefficients from second moments.
type Method interface {
	// grid returns what to choose among, with only the hyper-parameters that are open.
	grid(whole *moments) grid
	// solver returns a function that fits one setting after another. Rough fits serve only to compare settings.
	solver(ctx context.Context, m *moments, rough bool) solver
}

// solver returns coefficients that hold until its next call, and whether they converged.
type solver func(setting) (w []float64, converged bool)

// Train fits a method to the window.
func Train(ctx context.Context, t risk.Training, learnt target.Options, method Method) (risk.Trained, error) {
	window, units := learnt.Apply(t.Window)
	engine := t.Kernel()
	folds, state, err := measure(ctx, engine, window, t.State)
	if err != nil {
		return risk.Trained{}, err
	}
	whole := pool(engine, folds)
	if !whole.finite() {
		return risk.Trained{}, errOverflow
	}

	trained := risk.Trained{State: state}
	grid := method.grid(whole)
	switch trained.Chosen = grid.middle(); {
	case len(grid.settings()) == 1:
	case len(folds) == 1:
		trained.Warnings = []string{warnOneDate}
	default:
		trained.Chosen = crossValidate(ctx, engine, folds, method, grid.settings())
	}
	w, converged := method.solver(ctx, whole, false)(trained.Chosen)
	if err := ctx.Err(); err != nil {
		return risk.Trained{}, err
	}
	trained.Forecaster = plane{w, whole.intercept(w), units}
	trained.Warnings = append(trained.Warnings, warnings(w, converged)...)
	return trained, nil
}

func warnings(w []float64, converged bool) []string {
	switch {
	case !converged:
		return []string{warnUnsettled}
	case !slices.ContainsFunc(w, func(v float64) bool { return v != 0 }):
		return []string{warnConstant}
	default:
		return nil
	}
}

// plane is the forecaster b + w·x.
type plane struct {
	w     []float64
	b     float64
	units target.Units
}

func (p plane) Forecast(ctx context.Context, q risk.Query) ([]float64, error) {
	return p.at(q.Kernel(), q.Present.Values), ctx.Err()
}

func (p plane) at(e *kernel.Engine, x kernel.Matrix) []float64 {
	forecasts := times(e, kernel.NewMatrix(1, x.Rows), x, p.w)
	for i := range forecasts {
		forecasts[i] += p.b
	}
	return p.units.Restore(forecasts)
}

// Blanked adds the terms before each feature to those after it. Taking one from the total would leave rounding noise
// to be ranked, where the others are 0.
func (p plane) Blanked(ctx context.Context, q risk.Query) ([][]float64, error) {
	x := q.Present.Values
	sums, after := kernel.NewMatrix(x.Cols, x.Rows), make([]float64, x.Cols+1)
	for i := range x.Rows {
		row, before := x.Row(i), p.b
		for j, v := range slices.Backward(row) {
			after[j] = after[j+1] + p.w[j]*v
		}
		for j, v := range row {
			sums.Set(j, i, before+after[j+1])
			before += p.w[j] * v
		}
	}
	blanked, whole := make([][]float64, x.Cols), p.at(q.Kernel(), x)
	for j, w := range p.w {
		if blanked[j] = whole; w != 0 { // or else it must lose exactly nothing
			blanked[j] = p.units.Restore(sums.Row(j))
		}
	}
	return blanked, ctx.Err()
}
