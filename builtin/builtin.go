// Package builtin lists the estimators and selectors that come with hyfa.
package builtin

import (
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/fa"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/estimators/hfa"
	"hyfa.dev/hyfa/estimators/ols"
	"hyfa.dev/hyfa/selectors/exhaustive"
	"hyfa.dev/hyfa/selectors/greedy"
)

// Components returns each of them with its default options.
func Components() []risk.Component {
	return []risk.Component{fa.New(), ffa.New(), hfa.New(), ols.New(), greedy.New(), exhaustive.New()}
}
