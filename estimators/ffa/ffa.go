// Package ffa is fast factor analysis: the model of package fa, from the second moments S, which are formed once
// and then updated by rank one. Where the assets so outnumber the periods that S would be slower, it uses the rows.
package ffa

import (
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "ffa".
type Estimator struct {
	factor.Analysis
}

// New returns the estimator with its default options.
func New() *Estimator { return &Estimator{factor.NewAnalysis()} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name: "ffa",
		Help: "Fast factor analysis, from second moments that are kept up to date.",
		Gaps: true, Loglik: true,
	}
}
