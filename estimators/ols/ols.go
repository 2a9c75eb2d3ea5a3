// Package ols is the fundamental factor model by ordinary least squares. With P the pseudo-inverse of the exposures C,
//
//	X = P·S·Pᵀ    R = diag((I − C·P)·S·(I − C·P)ᵀ)    Ω = C·X·Cᵀ + R
//
// With gaps, each period is regressed on the assets observed in it.
package ols

import (
	"context"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "ols". It has no options.
type Estimator struct{}

// New returns the estimator.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name:      "ols",
		Help:      "A fundamental model: each period's returns regressed on the exposures.",
		Exposures: true, Gaps: true, Loglik: true,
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
	if err := factor.CheckSize(moments.Diagonal.Cols, 1, len(names), 0); err != nil {
		return risk.Fit{}, err
	}
	parts := factor.Parts{Assets: moments.Assets, Names: names, Exposures: moments.Narrow(exposures)}
	span := factor.NewSpan(p.Kernel(), parts.Exposures)
	covariance, specific := moments.Project(span.Basis)
	parts.Covariance, parts.Specific = span.Covariance(p.Kernel(), covariance), specific
	fit := risk.Fit{Model: parts.Model(), Warnings: factor.FloorWarnings(p.History, specific, moments)}
	fit.Loglik, err = factor.InSample(p, fit.Model) // here it can use S, which the host would have to form again
	return fit, err
}

// Explain returns each period's regression on the latest exposures.
func (*Estimator) Explain(_ context.Context, p risk.Problem) (*risk.Explanation, error) {
	moments, err := factor.NewMoments(p, factor.FormRows, 0)
	if err != nil {
		return nil, err
	}
	_, exposures := p.Exposures()
	return moments.Explain(p, exposures), nil
}
