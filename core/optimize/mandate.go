// Package optimize states a portfolio's mandate, as it stands at one close, as a problem for package qp.
package optimize

import (
	"errors"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// DefaultRiskAversion is that of a mandate with expected returns that states none.
const DefaultRiskAversion = 5

// Mandate says which portfolios are allowed, and which of those is best: the one that maximises
//
//	Horizon·(μᵀw − ½·RiskAversion·(w−b)ᵀΣ(w−b)) − cost·‖w−held‖₁
//
// for expected returns μ and benchmark b, either of which may be absent. Its zero value is the fully invested,
// long-only portfolio of least variance.
type Mandate struct {
	RiskAversion float64 // 0 is DefaultRiskAversion with expected returns; without them, costs then do not count
	Horizon      int     // the periods over which a trade must earn its cost; 0 is 1

	Invested  *float64 // the sum of the weights; nil is 1
	MinWeight float64
	MaxWeight *float64

	MaxActiveWeight *float64 // from the benchmark's, either way
	MaxGross        *float64 // long plus short
	MaxTurnover     *float64 // half of what one rebalance buys and sells; the first purchase is free of it
}

// Limit bounds a portfolio's exposure, less the benchmark's.
type Limit struct {
	Name      string
	Exposures []float64 // for each asset
	Min, Max  *float64
}

// Check refuses settings that contradict each other in any market.
func (m Mandate) Check(benchmarked bool) error {
	var problems []error
	refuse := func(when bool, option, format string, args ...any) {
		if when {
			problems = append(problems, risk.OptionErrorf(option, format, args...))
		}
	}
	top, invested := valueOr(m.MaxWeight, math.Inf(1)), valueOr(m.Invested, 1)
	refuse(!(m.RiskAversion >= 0), "risk_aversion", "must be above 0")
	refuse(m.Horizon < 0, "horizon", "must be at least 1")
	refuse(top < m.MinWeight, "max_weight", "%v is below min_weight, %v", top, m.MinWeight)
	refuse(top > 1 && m.MaxWeight != nil && m.MinWeight >= 0 && invested <= 1, "max_weight",
		"weights are fractions, so %v could never bind; for %v%% write %v", top, top, top/100)
	refuse(invested <= 0 && m.MinWeight >= 0, "invested",
		"%v leaves nothing to hold unless min_weight is below 0", invested)
	refuse(m.MaxActiveWeight != nil && !benchmarked, "max_active_weight", "needs a benchmark block")
	refuse(valueOr(m.MaxActiveWeight, 0) < 0, "max_active_weight", "cannot be negative")
	refuse(valueOr(m.MaxTurnover, 0) < 0, "max_turnover", "cannot be negative")
	refuse(valueOr(m.MaxGross, math.Inf(1)) < math.Abs(invested), "max_gross",
		"is below the %v that is invested", invested)
	return errors.Join(problems...)
}

func valueOr(setting *float64, otherwise float64) float64 {
	if setting == nil {
		return otherwise
	}
	return *setting
}

// spell names a setting as a study writes it.
func spell(name string, value float64) string { return fmt.Sprintf("%s = %v", name, value) }
