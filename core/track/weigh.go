package track

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// dust is a weight that only rounding can explain.
const dust = 1e-9

// quadratic returns the problem of minimising wᵀ·q·w + 2·pullᵀ·w, for weights that are not negative.
func quadratic(q kernel.Matrix, pull []float64) qp.Problem {
	covariance := mat.NewSymDense(q.Rows, mat.DenseCopyOf(q.Dense()).RawMatrix().Data)
	return qp.Problem{Risk: &risk.Model{Covariance: covariance}, Linear: pull, Lower: make([]float64, q.Rows)}
}

// solve returns the optimum of a problem whose assets are all to be held, within the limits.
func (l limits) solve(ctx context.Context, e *kernel.Engine, p qp.Problem) ([]float64, error) {
	n := p.Risk.Size()
	p.Lower, p.Upper = filled(n, min(l.floor, l.ceiling)), filled(n, l.ceiling)
	p.Limits = []qp.Limit{{Name: "the budget", Coefficients: filled(n, 1), Lower: l.budget, Upper: l.budget}}
	solution, err := qp.Solve(ctx, e, p)
	if err != nil {
		return nil, err
	}
	return solution.Weights, nil
}

// among returns Q among the names.
func (s *search) among(names []int) kernel.Matrix {
	block := kernel.NewMatrix(len(names), len(names))
	for a, i := range names {
		block.Slice(a, a+1).Gather(s.q.Slice(i, i+1), names)
	}
	return block
}

// weigh returns the best portfolio of the given names. While no bound or toll matters, that is a regression.
func (s *search) weigh(ctx context.Context, names []int) (portfolio, error) {
	if s.toll > 0 {
		return s.settle(ctx, names)
	}
	inverse := s.among(names)
	for a := range names {
		floats.AddConst(1, inverse.Row(a)) // for an exact mix Q is singular; on a fixed sum, a constant changes nothing
	}
	if math.IsNaN(s.engine.Invert(inverse)) {
		return s.settle(ctx, names)
	}
	pull, weights, ease := pick(s.pull, names), make([]float64, len(names)), make([]float64, len(names))
	for a := range names {
		weights[a], ease[a] = -kernel.Dot(inverse.Row(a), pull), sum(inverse.Row(a))
	}
	floats.AddScaled(weights, (s.budget-sum(weights))/sum(ease), ease)
	if slices.ContainsFunc(weights, func(w float64) bool { return !(w >= max(s.floor, dust) && w <= s.ceiling) }) {
		return s.settle(ctx, names)
	}
	return portfolio{names, weights, s.value(names, weights)}, nil
}

// settle returns the best portfolio of the given names by the QP solver, without those that get no weight.
func (s *search) settle(ctx context.Context, names []int) (portfolio, error) {
	problem := quadratic(s.among(names), pick(s.pull, names))
	if s.toll > 0 {
		problem.Distances = []qp.Distance{{Name: "turnover", From: pick(s.held, names), Cost: s.toll / 2, Max: math.Inf(1)}}
	}
	weights, err := s.solve(ctx, s.engine, problem)
	names, weights = holdings(names, weights)
	return portfolio{names, weights, s.value(names, weights)}, err
}

// holdings returns the names that have a weight, and those weights.
func holdings(names []int, weights []float64) (held []int, positive []float64) {
	for a, w := range weights {
		if w > dust {
			held, positive = append(held, names[a]), append(positive, w)
		}
	}
	return held, positive
}
