package factor

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Gaussian is a model made ready to score returns and to solve with.
type Gaussian struct {
	size   int
	logDet float64

	// In factor form, Ω⁻¹ = diag(precision) − Vᵀ·V.
	precision, v kernel.Matrix
	full         *mat.Cholesky // otherwise
}

// NewGaussian checks a model's shapes, that it is finite and that it is positive definite.
func NewGaussian(e *kernel.Engine, model *risk.Model) (*Gaussian, error) {
	if err := checkShapes(model); err != nil {
		return nil, err
	}
	g := &Gaussian{size: model.Size()}
	if model.Covariance != nil {
		g.full = &mat.Cholesky{}
		if !g.full.Factorize(model.Covariance) || !isFinite(g.full.LogDet()) {
			return nil, errors.New("the covariance is not finite and positive definite")
		}
		g.logDet = g.full.LogDet()
		return g, nil
	}

	a := algebra{e}
	g.precision = a.matrix(1, g.size)
	for i, variance := range model.Specific {
		if !(variance > 1e-150 && variance < 1e150) {
			return nil, fmt.Errorf("specific variance %d is %v, and must be positive and finite", i+1, variance)
		}
		g.precision.Data[i] = 1 / variance
	}
	loadings, err := a.loadingsOf(model)
	if err != nil {
		return nil, err
	}
	weighted := a.scaled(loadings, g.precision)
	m := a.gram(loadings, weighted)
	addToDiagonal(m, 1)
	root, logDet := a.whitener(m)
	if !isFinite(logDet) {
		return nil, errors.New("the exposures are not all finite, or dwarf the specific variances")
	}
	g.v, g.logDet = loadings, logDet+sumOfLogs(model.Specific)
	a.Mul(g.v, root, weighted)
	return g, nil
}

func checkShapes(model *risk.Model) error {
	if model == nil || model.Size() == 0 {
		return errors.New("the model is empty")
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

// loadingsOf returns C, k×m, with Cᵀ·C = B·X·Bᵀ.
func (a algebra) loadingsOf(model *risk.Model) (kernel.Matrix, error) {
	k, m := len(model.Factors), model.Size()
	if k == 0 {
		return a.matrix(0, m), nil
	}
	x := kernel.FromGonum(model.FactorCovariance)
	if !isFinite(floats.Sum(x.Data)) {
		return x, errors.New("the factor covariance is not finite")
	}
	exposures := kernel.FromGonum(model.Exposures.T())
	if l, ok := a.cholesky(x); ok {
		return a.mul(a.transpose(l), exposures), nil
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
	return a.mul(root, exposures), nil
}

// Solve returns Ω⁻¹·y.
func (g *Gaussian) Solve(y []float64) []float64 {
	solution := make([]float64, g.size)
	if g.full != nil {
		// The only error is a warning of poor conditioning, which the score will show for itself.
		_ = g.full.SolveVecTo(mat.NewVecDense(g.size, solution), mat.NewVecDense(g.size, y))
		return solution
	}
	floats.MulTo(solution, y, g.precision.Row(0))
	for i := range g.v.Rows {
		floats.AddScaled(solution, -floats.Dot(g.v.Row(i), y), g.v.Row(i))
	}
	return solution
}

// Loglik returns the log-likelihood of one period's returns.
func (g *Gaussian) Loglik(y []float64) float64 {
	return loglik(g.size, g.logDet, floats.Dot(y, g.Solve(y)))
}

// inSample needs the moments formed if the model has no factor form.
func (g *Gaussian) inSample(moments *Moments) float64 {
	var trace float64
	if g.full != nil {
		var inverse mat.SymDense
		_ = g.full.InverseTo(&inverse) // as in Solve
		for i := range g.size {
			for j := i; j < g.size; j++ {
				trace += float64(min(j-i, 1)+1) * inverse.At(i, j) * moments.formed.At(j, i)
			}
		}
	} else {
		product := kernel.NewMatrix(g.v.Rows, g.size)
		moments.Mul(product, g.v)
		trace = floats.Dot(moments.Diagonal.Row(0), g.precision.Row(0)) - floats.Dot(product.Data, g.v.Data)
	}
	return loglik(g.size, g.logDet, trace)
}

// InSample returns any model's log-likelihood per period on the problem's history.
func InSample(p risk.Problem, model *risk.Model) (float64, error) {
	p.Engine = p.Kernel()
	g, err := NewGaussian(p.Engine, model)
	if err != nil {
		return 0, err
	}
	if assets := len(p.History.Assets()); g.size != assets {
		return 0, fmt.Errorf("the model covers %d assets, not %d", g.size, assets)
	}
	form := FormAuto
	if g.full != nil {
		form = FormMoments
	}
	moments, err := NewMoments(p, form, len(model.Factors))
	if err != nil {
		return 0, err
	}
	return g.inSample(moments), nil
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
