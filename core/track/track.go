// Package track chooses a few assets, and their weights, to follow an index. docs/tracking.md gives the methods.
package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Method is a way to choose the portfolio. The empty one is Model.
type Method string

// The methods.
const (
	Model   Method = "model"   // a search on the tracking variance that a risk model forecasts
	Cluster Method = "cluster" // k-means, then time-weighted non-negative ridge regression
	Lasso   Method = "lasso"   // the time-weighted non-negative lasso
)

// Problem is one choice of a portfolio. Only Returns, Index and Names are required.
type Problem struct {
	Returns kernel.Matrix // periods × assets: simple returns up to the decision; NaN is missing
	Index   []float64     // for each period; NaN leaves the period out

	Risk       *risk.Model // of exactly these assets; Model blends it with its own
	Industries []int       // a negative number is none

	Held    []float64 // the present weights
	Frozen  []bool    // these keep their Held weight, and count among the names unless that is zero
	Cost    float64   // per unit traded; only Model heeds it
	Horizon int       // periods until the next rebalance; 0 is a year

	Names                int     // at most
	MinWeight, MaxWeight float64 // for names that are held; 0 is none

	PeriodsPerYear float64 // 0 is 252
	Seed           uint64
}

// Solution is a portfolio.
type Solution struct {
	Weights  []float64          // for each asset: not negative, and summing to 1
	Forecast float64            // the root mean square tracking error to expect per period; NaN if the method has none
	Details  map[string]float64 // what the method chose on the way
}

// slack forgives the rounding in sums of weights, so that 10 × 0.1 is 1.
const slack = 1e-12

// Check refuses limits that no portfolio can meet. It reads only Names, MinWeight and MaxWeight.
func (p Problem) Check() error {
	names := float64(p.Names)
	switch {
	case p.Names < 1:
		return risk.OptionErrorf("names", "must be at least 1, not %d", p.Names)
	case !(p.MinWeight >= 0 && p.MinWeight <= 1):
		return risk.OptionErrorf("min_weight", "must be between 0 and 1, not %v", p.MinWeight)
	case !(p.MaxWeight >= 0 && p.MaxWeight <= 1):
		return risk.OptionErrorf("max_weight", "must be between 0 and 1, not %v", p.MaxWeight)
	case p.MaxWeight > 0 && names*p.MaxWeight < 1-slack:
		return risk.OptionErrorf("max_weight",
			"the weights cannot reach 1: %d names × %v = %.10g; that cap needs at least %d names",
			p.Names, p.MaxWeight, names*p.MaxWeight, fewestUnder(p.MaxWeight, 1))
	case names*p.MinWeight > 1+slack:
		return risk.OptionErrorf("min_weight",
			"the weights would exceed 1: %d names × %v = %.10g; that floor allows at most %d names",
			p.Names, p.MinWeight, names*p.MinWeight, mostOver(p.MinWeight, 1))
	}
	return nil
}

func fewestUnder(limit, total float64) int { return int(math.Ceil((total - slack) / limit)) }

func mostOver(limit, total float64) int { return int(min((total+slack)/limit, math.MaxInt32)) }

// checkInputs refuses inputs that do not fit together.
func (p Problem) checkInputs() error {
	assets := p.Returns.Cols
	if len(p.Index) != p.Returns.Rows {
		return fmt.Errorf("the index has %d periods, and the returns %d", len(p.Index), p.Returns.Rows)
	}
	for _, length := range []int{len(p.Industries), len(p.Held), len(p.Frozen)} {
		if length != 0 && length != assets {
			return fmt.Errorf("industries, holdings or frozen marks are given for %d assets, not all %d", length, assets)
		}
	}
	switch {
	case p.Risk != nil && p.Risk.Size() != assets:
		return fmt.Errorf("the risk model covers %d assets, not all %d", p.Risk.Size(), assets)
	case slices.ContainsFunc(p.Held, func(w float64) bool { return !(w >= 0 && w <= 1+1e-9) }):
		return errors.New("a held weight is not between 0 and 1")
	case !(p.Cost >= 0 && p.Cost < 1):
		return risk.OptionErrorf("cost", "must be at least 0 and below 1, not %v", p.Cost)
	case p.Horizon < 0 || !(p.PeriodsPerYear >= 0):
		return errors.New("the horizon and the periods per year must not be negative")
	}
	return p.checkReturns()
}

func (p Problem) checkReturns() error {
	const fewestPeriods = 2
	infinite := func(y float64) bool { return math.IsInf(y, 0) }
	for t, index := range p.Index {
		if infinite(index) || slices.ContainsFunc(p.Returns.Row(t), infinite) {
			return fmt.Errorf("a return of period %d is infinite", t+1)
		}
	}
	if n := len(p.usable()); n < fewestPeriods {
		return fmt.Errorf("the index has a return in %d of the %d periods so far, and tracking needs at least %d",
			n, len(p.Index), fewestPeriods)
	}
	return nil
}

// Solve chooses a portfolio. The result is the same to the bit for any number of threads.
func Solve(ctx context.Context, e *kernel.Engine, method Method, p Problem) (*Solution, error) {
	if err := errors.Join(p.Check(), p.checkInputs()); err != nil {
		return nil, err
	}
	solve, ok := methods[cmp.Or(method, Model)]
	if !ok {
		return nil, risk.OptionErrorf("method", "there is no method %q: choose %q, %q or %q", method, Model, Cluster, Lasso)
	}
	l, err := newLimits(p, p.alive())
	if err != nil {
		return nil, err
	}
	if l.most == 0 {
		return l.solution(nil, nil, map[string]float64{}), nil
	}
	return solve(ctx, e, p, l)
}

var methods = map[Method]func(context.Context, *kernel.Engine, Problem, limits) (*Solution, error){
	Model: byModel, Cluster: byClusters, Lasso: byLasso,
}
