// Package estimators has a folder for each built-in estimator, and tests the properties that they share.
package estimators
