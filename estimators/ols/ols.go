// Package ols is the fundamental factor model by ordinary least squares. With P the pseudo-inverse of the exposures C,
//
//	X = P·S·Pᵀ    R = diag((I − C·P)·S·(I − C·P)ᵀ)    Ω = C·X·Cᵀ + R
package ols

import (
	"context"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "ols". It has no options.
type Estimator struct{}

// New returns the estimator.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name:         "ols",
		Help:         "A fundamental model: each period's returns regressed on the exposures.",
		Capabilities: risk.Capabilities{Exposures: true},
	}
}

// Plan refuses as many exposures as assets, which would leave no residual.
func (*Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	if shape.Selected {
		return risk.Plan{Budget: new(shape.Assets - 1)}, nil
	}
	return risk.Plan{}, factor.CheckSize(shape.Assets, shape.Periods, shape.Columns(), 0)
}

// Fit fits the model.
func (*Estimator) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	names, exposures := p.Exposures()
	moments, err := factor.NewMoments(p, factor.FormAuto, len(names))
	if err != nil {
		return risk.Fit{}, err
	}
	e := p.Kernel()
	span := factor.NewSpan(e, exposures)
	u, assets := span.Basis, exposures.Cols

	// On an orthonormal basis U, X = U·S·Uᵀ, and R = diag(S − 2·Uᵀ·U·S + Uᵀ·X·U).
	us, x := kernel.NewMatrix(u.Rows, assets), kernel.NewMatrix(u.Rows, u.Rows)
	moments.Mul(us, u)
	e.Gram(x, u, us)
	xu, cross, fitted := kernel.NewMatrix(u.Rows, assets), kernel.NewMatrix(1, assets), kernel.NewMatrix(1, assets)
	e.Mul(xu, x, u)
	e.ColumnDots(cross, u, us)
	e.ColumnDots(fitted, u, xu)
	specific := make([]float64, assets)
	for i, variance := range moments.Diagonal.Row(0) {
		specific[i] = max(variance-2*cross.At(0, i)+fitted.At(0, i), factor.FloorShare*variance)
	}

	parts := factor.Parts{Names: names, Exposures: exposures, Covariance: span.Covariance(e, x), Specific: specific}
	return risk.Fit{
		Model:    parts.Model(),
		Warnings: factor.FloorWarnings(p.History.Assets(), specific, moments),
	}, nil
}
