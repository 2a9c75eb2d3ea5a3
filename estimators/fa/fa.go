// Package fa is factor analysis straight from the rows of returns. It needs no m×m memory.
package fa

import (
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "fa".
type Estimator struct {
	factor.Analysis
}

// New returns the estimator with its default options.
func New() *Estimator {
	e := &Estimator{factor.NewAnalysis()}
	e.Form = factor.FormRows
	return e
}

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name: "fa",
		Help: "Factor analysis from the rows of returns.",
		Gaps: true, Loglik: true,
	}
}
