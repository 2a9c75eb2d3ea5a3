// Package crosssection is the fundamental model in the style of Barra. Each period's returns are regressed on the
// exposures of the period before. X is the mean of f·fᵀ over those factor returns f, a specific variance is the mean
// of the asset's squared residuals, and B holds the latest exposures.
//
// With market values, an asset weighs the root of its value. Beside a market column, the returns of an industries
// block's factors, weighted by their industries' values, sum to zero.
package crosssection

import (
	"context"
	"errors"
	"math"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "crosssection".
type Estimator struct {
	MarketValue string `option:"market_value" reads:"field" help:"the field of market values; without it, all are equal"`
}

// New returns the estimator with its default options.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name:      "crosssection",
		Help:      "A fundamental model: each period's returns regressed on the exposures of the period before.",
		Exposures: true, PastExposures: true, Gaps: true,
	}
}

// Plan refuses as many exposures as assets, which would leave no residual.
func (*Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	if shape.Selected {
		return risk.Plan{Budget: new(shape.Assets - 1)}, nil
	}
	return risk.Plan{}, factor.CheckSize(shape.Assets, shape.Periods, shape.Columns(), 0)
}

// Fit fits the model to the established assets.
func (e *Estimator) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	p.Engine = p.Kernel()
	moments, err := factor.NewMoments(p, factor.FormRows, 0)
	if err != nil {
		return risk.Fit{}, err
	}
	past, err := e.regress(ctx, p)
	if err != nil {
		return risk.Fit{}, err
	}
	names, exposures := p.Exposures()
	_, weights := p.History.Weighted(p.Memory)
	parts := factor.Parts{
		Assets: moments.Assets, Names: names, Exposures: moments.Narrow(exposures),
		Covariance: secondMoments(p.Engine, past.factorReturns, weights),
	}
	variances, coverage := past.specific(p, weights)
	parts.Specific = moments.Narrow(variances).Row(0)
	seen, most := moments.Narrow(coverage).Row(0), 0.0
	for i, variance := range moments.Diagonal.Row(0) {
		parts.Specific[i], most = max(parts.Specific[i], factor.FloorShare*variance), max(most, seen[i])
	}
	if most == 0 {
		return risk.Fit{}, errors.New("no period within the model's memory has exposures, and market values if " +
			"they are named, from the period before; start later, or add earlier rows")
	}
	fit := risk.Fit{Model: parts.Model(), Warnings: factor.FloorWarnings(p.History, parts.Specific, moments)}

	// An asset that entered the universe late has returns, but no past exposures and so few residuals.
	const leastSeen = 0.1
	var kept []int
	for i, asset := range fit.Model.Covered() {
		if seen[i] >= leastSeen*most {
			kept = append(kept, asset)
		}
	}
	fit.Model = fit.Model.Among(kept)
	return fit, nil
}

// Explain returns the regressions' factor returns and residuals.
func (e *Estimator) Explain(ctx context.Context, p risk.Problem) (*risk.Explanation, error) {
	p.Engine = p.Kernel()
	past, err := e.regress(ctx, p)
	if err != nil {
		return nil, err
	}
	returns, _ := p.History.Weighted(p.Memory)
	residuals := past.fitted
	for t := range returns.Rows {
		for i, y := range returns.Row(t) {
			residuals.Set(t, i, y-residuals.At(t, i))
		}
	}
	return &risk.Explanation{FactorReturns: past.factorReturns, Residuals: residuals}, nil
}

// secondMoments returns the weighted mean of f·fᵀ. Each factor's variance is that of the periods in which it is known.
// Scaling whole rows and columns for that keeps the matrix positive semidefinite, as pairwise means would not.
func secondMoments(e *kernel.Engine, factorReturns kernel.Matrix, weights []float64) kernel.Matrix {
	k := factorReturns.Cols
	scaled, x := kernel.NewMatrix(k, len(weights)), kernel.NewMatrix(k, k)
	for j := range k {
		known := 0.0
		for t, weight := range weights {
			if !math.IsNaN(factorReturns.At(t, j)) {
				known += weight
			}
		}
		for t, weight := range weights {
			if f := factorReturns.At(t, j); !math.IsNaN(f) {
				scaled.Set(j, t, f*math.Sqrt(weight/known))
			}
		}
	}
	e.Gram(x, scaled, scaled)
	return x
}

// specific returns each asset's mean squared residual, and the weight of those residuals. A return over g periods is
// one more, of which 1/g of the square counts.
func (r regressions) specific(p risk.Problem, weights []float64) (variances, coverage kernel.Matrix) {
	returns, _ := p.History.Weighted(p.Memory)
	variances, coverage = kernel.NewMatrix(1, returns.Cols), kernel.NewMatrix(1, returns.Cols)
	add := func(asset int, weight, square float64) {
		if !math.IsNaN(square) {
			variances.Data[asset] += weight * square
			coverage.Data[asset] += weight
		}
	}
	for t, weight := range weights {
		fitted := r.fitted.Row(t)
		for i, y := range returns.Row(t) {
			add(i, weight, (y-fitted[i])*(y-fitted[i]))
		}
	}
	for _, span := range p.History.Spans() {
		if last := span.Period - (len(p.History.Dates()) - len(weights)); last+1 >= span.Span {
			residual := span.Return
			for t := last + 1 - span.Span; t <= last; t++ {
				residual -= r.fitted.At(t, span.Asset)
			}
			add(span.Asset, weights[last], residual*residual/float64(span.Span))
		}
	}
	for i, weight := range coverage.Row(0) {
		if weight > 0 {
			variances.Data[i] /= weight
		}
	}
	return variances, coverage
}
