package plugins_test

import (
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

// Small is the built-in factor analysis under a name of its own.
type Small struct{ factor.Analysis }

func (*Small) Info() risk.Info { return risk.Info{Name: "small", Gaps: true, Loglik: true} }

// This is the whole main function of a plugin.
func ExampleServe() {
	plugins.Serve(&Small{factor.Analysis{Factors: 3, Solver: factor.NewSolver()}})
}
