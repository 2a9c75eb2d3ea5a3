package track

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// given is a caller's risk model, seen from the replica: its Σ is that of the assets' returns over the replica's.
type given struct {
	engine    *kernel.Engine
	model     *risk.Model
	exposures kernel.Matrix // assets × factors
	scaled    kernel.Matrix // the same, times the factors' covariance
	replica   []float64
	with      []float64 // each asset's covariance with the replica
	variance  float64   // the replica's
}

func newGiven(e *kernel.Engine, model *risk.Model, replica []float64) (*given, error) {
	g := &given{engine: e, model: model, replica: replica}
	if model.Covariance == nil && model.Exposures != nil {
		g.exposures = kernel.FromGonum(model.Exposures)
		g.scaled = kernel.NewMatrix(g.exposures.Rows, g.exposures.Cols)
		e.Mul(g.scaled, g.exposures, kernel.FromGonum(model.FactorCovariance))
	}
	g.with = g.times(replica)
	if g.variance = kernel.Dot(g.with, replica); !(g.variance >= 0) || math.IsInf(g.variance, 0) {
		return nil, errors.New("the risk model is not finite and positive semidefinite")
	}
	return g, nil
}

// times returns the model's own covariance times w.
func (g *given) times(w []float64) []float64 {
	product, exposure := make([]float64, len(w)), make([]float64, g.exposures.Cols)
	for i := range g.exposures.Rows {
		floats.AddScaled(exposure, w[i], g.exposures.Row(i))
	}
	for i := range product {
		if g.model.Covariance != nil {
			for j, weight := range w {
				product[i] += g.model.Covariance.At(i, j) * weight
			}
		} else if product[i] = g.model.Specific[i] * w[i]; len(exposure) > 0 {
			product[i] += kernel.Dot(g.scaled.Row(i), exposure)
		}
	}
	return product
}

// among returns Σ among the given assets.
func (g *given) among(assets []int) kernel.Matrix {
	block := kernel.NewMatrix(len(assets), len(assets))
	if g.exposures.Cols > 0 {
		g.engine.Gram(block, pickRows(g.scaled, assets), pickRows(g.exposures, assets))
	}
	for a, i := range assets {
		row := block.Row(a)
		for b, j := range assets {
			if row[b] += g.variance - (g.with[i] + g.with[j]); g.model.Covariance != nil {
				row[b] += g.model.Covariance.At(i, j)
			} else if a == b {
				row[b] += g.model.Specific[i]
			}
		}
		row[a] += 1e-10 * g.variance // Σ is singular along the replica, and rounding must not take it below
	}
	return block
}

// tracking is covariance.tracking under Σ. The model knows nothing of the replica's misses, so their covariance with
// each asset, and last their variance, must be given.
func (g *given) tracking(assets []int, fixed, misses []float64) tracking {
	pull, total, shared := g.times(fixed), sum(fixed), kernel.Dot(g.with, fixed)
	for i, with := range g.with {
		pull[i] += total*(g.variance-with) - shared
	}
	constant := kernel.Dot(fixed, pull) + 2*(kernel.Dot(fixed, misses)-kernel.Dot(g.replica, misses)) +
		misses[len(fixed)]
	floats.Add(pull, misses[:len(fixed)])
	return tracking{g.among(assets), pick(pull, assets), constant}
}
