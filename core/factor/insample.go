package factor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// InSample returns any model's log-likelihood per period, on the returns that the problem's history has of its assets.
func InSample(p risk.Problem, model *risk.Model) (float64, error) {
	p.Engine = p.Kernel()
	g, err := NewGaussian(p.Engine, model)
	if err != nil {
		return 0, err
	}
	return g.InSample(p)
}

// InSample is the function of that name, for a model that is already checked.
func (g *Gaussian) InSample(p risk.Problem) (float64, error) {
	if err := g.model.CheckAssets(len(p.History.Assets())); err != nil {
		return 0, err
	}
	p.Engine = p.Kernel()
	a := newAlgebra(p.Engine)
	defer a.close()
	if g.full != nil {
		// Whitening S from both sides costs as much as whitening twice as many rows as there are assets.
		if p.Memory.Reach(len(p.History.Dates())) > 3*g.size && g.size == len(p.History.Assets()) &&
			!p.History.HasGaps(p.Engine, p.Memory) {
			return g.inSampleOfMoments(a, p.History.Moments(p.Engine, p.Memory)), nil
		}
		return g.inSampleFull(a, p), nil
	}
	moments, err := NewMoments(p, FormAuto, len(g.model.Factors))
	if err != nil {
		return 0, err
	}
	if !slices.Equal(moments.covered(), g.model.Covered()) {
		moments.takeRagged(raggedOf(p, g.model.Covered(), moments.weights.Row(0)))
	}
	if moments.gaps == nil {
		product := a.matrix(g.v.Rows, g.size)
		moments.Mul(product, g.v)
		trace := floats.Dot(moments.Diagonal.Row(0), g.precision.Row(0)) - floats.Dot(product.Data, g.v.Data)
		return loglik(float64(g.size), g.logDet, trace), nil
	}
	factors := a.infer(moments.gaps, moments.weights.Row(0), a.loadingsOf(g.model, g.root), g.precision, false)
	return factors.loglik(moments.gaps, g.precision), nil
}

// inSampleOfMoments has tr(Ω⁻¹·S) = tr(U⁻ᵀ·S·U⁻¹).
func (g *Gaussian) inSampleOfMoments(a algebra, s *kernel.Symmetric) float64 {
	half := a.matrix(g.size, g.size)
	for i := range g.size {
		for j := range g.size {
			half.Set(i, j, s.At(i, j))
		}
	}
	g.full.whiten(a, half)
	white, trace := a.transpose(half), 0.0
	g.full.whiten(a, white)
	for i := range g.size {
		trace += white.At(i, i)
	}
	return loglik(float64(g.size), g.logDet, trace)
}

// inSampleFull scores each period with zeros for its missing returns, and then corrects for those.
func (g *Gaussian) inSampleFull(a algebra, p risk.Problem) float64 {
	rows, weights := p.History.Weighted(p.Memory)
	observed, missing := kernel.NewMatrix(rows.Rows, g.size), make([][]int, rows.Rows)
	observed.Gather(rows, g.model.Covered())
	for t := range missing {
		for i, y := range observed.Row(t) {
			if math.IsNaN(y) {
				missing[t] = append(missing[t], i)
				observed.Set(t, i, 0)
			}
		}
	}
	white, squares := a.transpose(observed), a.matrix(1, rows.Rows)
	g.full.whiten(a, white)
	a.ColumnDots(squares, white, white)
	sum := loglik(float64(g.size), g.logDet, floats.Dot(squares.Row(0), weights))
	if slices.ContainsFunc(missing, func(assets []int) bool { return assets != nil }) {
		sum -= g.ofMissing(a, white, missing, weights)
	}
	return sum
}
