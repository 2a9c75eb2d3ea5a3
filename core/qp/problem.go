// Package qp finds optimal portfolios: it minimises risk plus linear and trading costs, within bounds on the weights,
// limits on their linear combinations, and limits on turnover and leverage.
//
// It is Newton's method on the dual problem, which has one variable for each factor and each limit. Given those, each
// weight has a closed form, so bounds hold exactly and what is not traded does not move. See docs/solver.md.
package qp

import (
	"context"
	"errors"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Problem is to minimise ½·(w−Center)ᵀ·Σ·(w−Center) + Linearᵀ·w + Σ Cost·‖w−From‖₁ over the weights w.
// Every slice of numbers has one for each asset that Risk covers.
type Problem struct {
	Risk *risk.Model // Σ, which need only be positive semidefinite

	Center, Linear []float64 // nil is zero

	Lower, Upper         []float64 // nil is none, as is an infinity; equal bounds fix a weight
	LowerName, UpperName string    // what a Conflict calls them

	Limits    []Limit
	Distances []Distance
}

// Limit is Lower ≤ Coefficientsᵀ·w ≤ Upper. Either side may be infinite, and limits may depend on each other.
type Limit struct {
	Name         string
	Coefficients []float64
	Lower, Upper float64
}

// Distance prices and limits ‖w−From‖₁. From the present holdings that is turnover, and from nil gross leverage.
type Distance struct {
	Name string
	From []float64
	Cost float64
	Max  float64 // +Inf is no limit, and 0 allows no move
}

// Solution is an optimum. Its weights obey their bounds exactly, and the limits to 1e-10 of the portfolio's size.
type Solution struct {
	Weights    []float64
	Objective  float64
	Iterations int      // Newton steps
	Binding    []string // the Limits and Distances that are at a bound, equalities included
}

// ErrUnbounded is the error for a problem that has no optimum because it can be improved for ever.
var ErrUnbounded = errors.New("there is no best portfolio: some position gains without risk, and nothing limits it")

// Solve returns an optimum, having checked it against the conditions for one. If no weights obey all the limits,
// the error is a *Conflict. The result does not depend on the engine's threads.
func Solve(ctx context.Context, e *kernel.Engine, p Problem) (*Solution, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	f, err := newForm(e, p)
	if err != nil {
		return nil, err
	}
	if conflict := p.plainConflict(tolerated / 4 * f.unit); conflict != nil {
		return nil, conflict
	}
	solution, err := f.solve(ctx)
	if proof := (*infeasible)(nil); errors.As(err, &proof) {
		return nil, p.explain(ctx, f, proof)
	}
	return solution, err
}
