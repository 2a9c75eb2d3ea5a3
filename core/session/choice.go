package session

import "hyfa.dev/hyfa/core/risk"

// Choice names an estimator or a selector, and sets its options.
type Choice struct {
	Name    string
	Options risk.Options
}
