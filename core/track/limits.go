package track

import (
	"errors"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// limits are what the frozen holdings leave to be decided.
type limits struct {
	fixed          []float64 // for each asset: its weight if it is frozen, else 0
	open           []int     // the assets that may be held, besides those
	budget         float64   // the sum of their weights
	fewest, most   int       // how many of them
	floor, ceiling float64
	bent           bool // the frozen holdings forced a bound to give way
}

// newLimits returns the limits of a problem, in which only the assets that are alive may be bought.
func newLimits(p Problem, alive []bool) (limits, error) {
	l := limits{fixed: make([]float64, len(alive)), budget: 1, most: p.Names, floor: p.MinWeight, ceiling: 1}
	for i := range alive {
		switch frozen := len(p.Frozen) > 0 && p.Frozen[i]; {
		case frozen && len(p.Held) > 0 && p.Held[i] > 0:
			l.fixed[i], l.budget, l.most = p.Held[i], l.budget-p.Held[i], l.most-1
		case !frozen && alive[i]:
			l.open = append(l.open, i)
		}
	}
	const rounding = 1e-9
	switch {
	case l.budget < -rounding:
		return l, fmt.Errorf("the frozen holdings add up to %.10g, which is more than 1", 1-l.budget)
	case l.budget < rounding:
		l.budget, l.most = 0, 0
		return l, nil
	case l.most < 1:
		return l, risk.OptionErrorf("names", "%d frozen holdings leave none of the %d names for the other %.4g of the weight",
			p.Names-l.most, p.Names, l.budget)
	case len(l.open) == 0:
		return l, errors.New("no asset can be bought: each is frozen, or has lately had no return but zero")
	}
	l.most = min(l.most, len(l.open))
	if p.MaxWeight > 0 {
		l.ceiling = p.MaxWeight
	}
	if l.budget == 1 && fewestUnder(l.ceiling, 1) > l.most {
		return l, risk.OptionErrorf("max_weight",
			"the weights cannot reach 1: only %d assets can be bought, and %d × %v = %.10g",
			l.most, l.most, l.ceiling, float64(l.most)*l.ceiling)
	}
	l.fit()
	return l, nil
}

// fit finds how many names can share the budget. A halt must not stop a fund, so where none can, a bound gives way
// by as little as will do.
func (l *limits) fit() {
	if l.floor > 0 {
		l.most = min(l.most, mostOver(l.floor, l.budget))
	}
	if l.most == 0 {
		l.most, l.floor, l.bent = 1, l.budget, true
	}
	if l.fewest = max(1, fewestUnder(l.ceiling, l.budget)); l.fewest > l.most {
		l.fewest, l.ceiling, l.bent = l.most, l.budget/float64(l.most), true
	}
}

// solution returns the frozen holdings together with the given ones.
func (l limits) solution(names []int, weights []float64, details map[string]float64) *Solution {
	s := &Solution{Weights: append([]float64(nil), l.fixed...), Forecast: math.NaN(), Details: details}
	for place, asset := range names {
		s.Weights[asset] = weights[place]
	}
	if l.bent {
		details["min_weight"], details["max_weight"] = l.floor, l.ceiling
	}
	return s
}
