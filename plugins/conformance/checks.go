// Package conformance holds the named checks that every estimator, selector and predictor should pass. They speak
// only to a [session.Provider], so they serve alike for a component in this process and for a plugin in any language.
//
// Authors run them through package plugintest, or with "hyfa plugin check".
package conformance

import (
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Check is one property of a component.
type Check struct {
	Name string // stable, since scripts name it
	kind risk.Kind
	run  func(*trial) error
}

var checks = map[risk.Kind][]struct {
	name string
	run  func(*trial) error
}{
	risk.KindEstimator: {
		{"positive-definite", positiveDefinite},
		{"variance-level", varianceLevel},
		{"loglik", reportedLoglik},
		{"exposures", followsExposures},
		{"repeatable", repeatableFits},
		{"inputs-unchanged", fitLeavesInputs},
		{"warm-start", warmStart},
		{"asset-order", assetOrder},
		{"common-scale", commonScale},
		{"gaps", gaps},
		{"one-asset", oneAsset},
		{"zero-factors", zeroFactors},
		{"cancellation", cancelledFit},
	},
	risk.KindSelector: {
		{"valid-proposals", validProposals},
		{"repeatable", repeatableSteps},
		{"state-carried", stateCarried},
		{"inputs-unchanged", stepLeavesInputs},
		{"common-scale", shiftedScores},
		{"one-candidate", oneCandidate},
		{"zero-factors", nothingToChoose},
		{"cancellation", cancelledStep},
	},
	risk.KindPredictor: {
		{"valid-forecasts", validForecasts},
		{"learns", learnsSignal},
		{"repeatable", repeatableForecasts},
		{"inputs-unchanged", roundLeavesInputs},
		{"warm-start", retrained},
		{"gaps", missingReturns},
		{"changing-assets", changingAssets},
		{"tiny-window", tinyWindow},
		{"constant-data", constantData},
		{"cancellation", cancelledTraining},
	},
}

// For returns the checks of one kind of component, the most basic first.
func For(kind risk.Kind) []Check {
	var all []Check
	for _, c := range checks[kind] {
		all = append(all, Check{Name: c.name, kind: kind, run: c.run})
	}
	return all
}

// Names returns the names of the checks of every kind, each once.
func Names() []string {
	var known []string
	for _, check := range slices.Concat(For(risk.KindEstimator), For(risk.KindSelector), For(risk.KindPredictor)) {
		if !slices.Contains(known, check.Name) {
			known = append(known, check.Name)
		}
	}
	return known
}

// Known reports the first of the names that no check has.
func Known(names ...string) error {
	known := Names()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no check %q; %s", name, near.Hint(name, known))
		}
	}
	return nil
}
