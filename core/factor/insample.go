package factor

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// InSample returns any model's log-likelihood per period, on the returns that the problem's history has of its assets.
func InSample(p risk.Problem, model *risk.Model) (float64, error) {
	p.Engine = p.Kernel()
	g, err := NewGaussian(p.Engine, model)
	if err == nil {
		err = model.CheckAssets(len(p.History.Assets()))
	}
	if err != nil {
		return 0, err
	}
	form := FormAuto
	if g.full != nil {
		form = FormMoments
	}
	moments, err := NewMoments(p, form, len(model.Factors))
	if err != nil {
		return 0, err
	}
	if !slices.Equal(moments.covered(), model.Covered()) {
		moments.takeRagged(raggedOf(p, model.Covered(), moments.weights.Row(0)))
	}
	switch {
	case moments.gaps == nil:
		return loglik(float64(g.size), g.logDet, g.trace(moments)), nil
	case g.full != nil:
		return 0, errors.New("with gaps, an estimator of a full covariance must report its own log-likelihood")
	}
	a := newAlgebra(p.Engine)
	defer a.close()
	root, err := a.factorRoot(model)
	factors := a.infer(moments.gaps, moments.weights.Row(0), a.loadingsOf(model, root), g.precision, false)
	return factors.loglik(moments.gaps, g.precision), err
}

// trace returns tr(Ω⁻¹·S).
func (g *Gaussian) trace(moments *Moments) float64 {
	if g.full == nil {
		product := kernel.NewMatrix(g.v.Rows, g.size)
		moments.Mul(product, g.v)
		return floats.Dot(moments.Diagonal.Row(0), g.precision.Row(0)) - floats.Dot(product.Data, g.v.Data)
	}
	s := moments.formed
	if s == nil {
		s = kernel.NewSymmetric(g.size)
		moments.engine.Update(s, 0, moments.rows, moments.weights.Row(0))
	}
	var inverse mat.SymDense
	_ = g.full.InverseTo(&inverse) // as in Solve
	trace := 0.0
	for i := range g.size {
		trace += inverse.At(i, i) * s.At(i, i)
		for j := i + 1; j < g.size; j++ {
			trace += 2 * inverse.At(i, j) * s.At(j, i)
		}
	}
	return trace
}
