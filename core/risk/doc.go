// Package risk is the contract between hyfa and the estimators and selectors that it compares.
//
// An [Estimator] turns a [History] into a [Model]. A [Selector] proposes which exposures the estimator should use,
// and reads how its proposals scored. Both are pure functions: whatever they remember from one period to the next
// goes out and comes back as a [State]. Both are structs whose tagged fields are their options; see [Describe].
//
// The package knows nothing of processes, transport or study files.
package risk
