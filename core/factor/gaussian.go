package factor

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Gaussian is a model made ready to score returns and to solve with.
type Gaussian struct {
	model  *risk.Model
	size   int
	logDet float64

	// In factor form, Ω⁻¹ = diag(precision) − Vᵀ·V.
	precision, v kernel.Matrix
	root         kernel.Matrix // of the factor covariance
	full         *triangle     // otherwise
}

// NewGaussian checks a model's shapes, that it is finite and that it is positive definite.
func NewGaussian(e *kernel.Engine, model *risk.Model) (*Gaussian, error) {
	if err := checkShapes(model); err != nil {
		return nil, err
	}
	g := &Gaussian{model: model, size: model.Size()}
	if model.Covariance != nil {
		if g.full, g.logDet = newTriangle(e, model.Covariance); !isFinite(g.logDet) {
			return nil, errors.New("the covariance is not finite and positive definite")
		}
		// The pivot of a dependent asset is a rounding error, which is positive half the time.
		for i := range g.size {
			if pivot := g.full.u.At(i, i); pivot*pivot < 1e-12*model.Covariance.At(i, i) {
				return nil, fmt.Errorf("the covariance is not positive definite: asset %d is a blend of others", i+1)
			}
		}
		return g, nil
	}

	a := newAlgebra(e)
	defer a.close()
	g.precision = kernel.NewMatrix(1, g.size)
	for i, variance := range model.Specific {
		if !(variance > 1e-150 && variance < 1e150) {
			return nil, fmt.Errorf("specific variance %d is %v, and must be positive and finite", i+1, variance)
		}
		g.precision.Data[i] = 1 / variance
	}
	root, err := a.factorRoot(model)
	if err != nil {
		return nil, err
	}
	g.root = root.Clone()
	loadings := a.loadingsOf(model, root)
	weighted := a.scaled(loadings, g.precision)
	m := a.gram(loadings, weighted)
	addToDiagonal(m, 1)
	whitener, logDet := a.whitener(m)
	if !isFinite(logDet) {
		return nil, errors.New("the exposures are not all finite, or dwarf the specific variances")
	}
	g.v, g.logDet = kernel.NewMatrix(loadings.Rows, g.size), logDet+SumOfLogs(model.Specific)
	a.Mul(g.v, whitener, weighted)
	return g, nil
}

func checkShapes(model *risk.Model) error {
	if model == nil || model.Size() == 0 {
		return errors.New("the model is empty")
	}
	if model.Assets != nil && len(model.Assets) != model.Size() {
		return fmt.Errorf("the model lists %d assets, but covers %d", len(model.Assets), model.Size())
	}
	var rows, cols, factors int
	if model.Exposures != nil {
		rows, cols = model.Exposures.Dims()
	}
	if model.FactorCovariance != nil {
		factors = model.FactorCovariance.SymmetricDim()
	}
	if model.Covariance != nil && len(model.Specific)+len(model.Factors)+cols+factors > 0 {
		return errors.New("the model has both a full covariance and a factor form")
	}
	if k := len(model.Factors); cols != k || factors != k || k > 0 && rows != model.Size() {
		return fmt.Errorf("the model has %d factor names, %d×%d exposures, a %d×%[4]d factor covariance "+
			"and %d specific variances, which do not fit together", k, rows, cols, factors, len(model.Specific))
	}
	return nil
}

// loadingsOf returns C, k×m, with Cᵀ·C = B·X·Bᵀ, from the model's factorRoot.
func (a algebra) loadingsOf(model *risk.Model, root kernel.Matrix) kernel.Matrix {
	if root.Rows == 0 {
		return a.matrix(0, model.Size())
	}
	return a.mul(root, a.transpose(kernel.View(model.Exposures)))
}

// factorRoot returns T with Tᵀ·T = X.
func (a algebra) factorRoot(model *risk.Model) (kernel.Matrix, error) {
	k := len(model.Factors)
	if k == 0 {
		return a.matrix(0, 0), nil
	}
	x := kernel.FromGonum(model.FactorCovariance)
	if !isFinite(floats.Sum(x.Data)) {
		return x, errors.New("the factor covariance is not finite")
	}
	if l, ok := a.cholesky(x); ok {
		return a.transpose(l), nil
	}
	// X may rightly be singular, as when exposures are dependent.
	scales := normalise(x)
	values, root := a.eigen(x)
	if values[k-1] < -1e-8*values[0] {
		return x, errors.New("the factor covariance is not positive semidefinite")
	}
	for i, value := range values {
		floats.Div(root.Row(i), scales)
		scale(root.Row(i), math.Sqrt(max(value, 0)))
	}
	return root, nil
}

// Solve returns Ω⁻¹·y.
func (g *Gaussian) Solve(y []float64) []float64 {
	solution := make([]float64, g.size)
	g.SolveTo(solution, y)
	return solution
}

// SolveTo sets dst = Ω⁻¹·y. They must not overlap.
func (g *Gaussian) SolveTo(dst, y []float64) {
	if g.full != nil {
		copy(dst, y)
		g.full.solve(dst)
		return
	}
	floats.MulTo(dst, y, g.precision.Row(0))
	for i := range g.v.Rows {
		floats.AddScaled(dst, -floats.Dot(g.v.Row(i), y), g.v.Row(i))
	}
}

// Loglik returns the log-likelihood of one period's returns.
func (g *Gaussian) Loglik(y []float64) float64 { return g.LoglikSolved(y, g.Solve(y)) }

// LoglikSolved is Loglik for a caller that has Ω⁻¹·y already.
func (g *Gaussian) LoglikSolved(y, solved []float64) float64 {
	return loglik(float64(g.size), g.logDet, floats.Dot(y, solved))
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
