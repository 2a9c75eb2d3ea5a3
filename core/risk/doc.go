// Package risk is the contract between hyfa and the estimators, selectors and predictors that it runs.
//
// An [Estimator] turns a [History] into a [Model]. A [Selector] proposes which exposures the estimator should use,
// and reads how its proposals scored. A [Predictor] learns to forecast returns from characteristics.
//
// All are pure functions: whatever they remember from one period to the next goes out and comes back as a [State].
// All are structs whose tagged fields are their options; see [Describe].
//
// The package knows nothing of processes, transport or study files.
package risk
