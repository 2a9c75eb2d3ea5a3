package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// posterior is what each period's observed returns say of its factors, which a priori are N(0, I):
//
//	Vₜ = Mₜ⁻¹    Mₜ = I + Σᵢ cᵢ·cᵢᵀ/Rᵢ    zₜ = Vₜ·Σᵢ cᵢ·yₜᵢ/Rᵢ
//
// Mₜ changes by rank one where an asset goes missing or comes back, so its inverse is found once for each run of
// periods with the same gaps.
type posterior struct {
	scores      kernel.Matrix // n×k: zₜ
	moments     kernel.Matrix // G = Σ wₜ·(Vₜ + zₜ·zₜᵀ)
	uncertainty kernel.Matrix // Σ wₜ·Vₜ
	logDet      float64       // Σ wₜ·ln|Mₜ|, or NaN if the arithmetic broke down
	explained   float64       // Σ wₜ·zₜᵀ·Mₜ·zₜ

	sweeps []sweep
}

// infer returns the posterior under loadings, k×m, and specific precisions, 1×m.
// With forStep, it also gathers what gradient needs.
func (a algebra) infer(r *ragged, weights []float64, loadings, precision kernel.Matrix, forStep bool) posterior {
	k, n := loadings.Rows, r.rows.Rows
	p := posterior{scores: a.matrix(n, k), moments: a.matrix(k, k), uncertainty: a.matrix(k, k)}
	if k == 0 {
		return p
	}
	weighted, projections := a.scaled(loadings, precision), a.matrix(k, n)
	a.MulT(projections, weighted, r.rows)
	shared := &sweepInput{
		engine: a.Serial(), weights: weights, loadings: loadings, precision: precision.Row(0),
		whole: a.gram(loadings, weighted), projections: a.transpose(projections), scores: p.scores, forStep: forStep,
	}
	addToDiagonal(shared.whole, 1)

	work := 0
	for _, s := range r.stretches {
		p.sweeps = append(p.sweeps, a.newSweep(shared, s))
		work += scalarCost * k * k * (len(s.changes)/4 + s.end - s.first)
	}
	a.Parallel(work, len(p.sweeps), func(i int) { p.sweeps[i].run() })
	for _, s := range p.sweeps {
		floats.Add(p.moments.Data, s.moments.Data)
		floats.Add(p.uncertainty.Data, s.uncertainty.Data)
		p.logDet, p.explained = p.logDet+s.logDet, p.explained+s.explained
	}
	return p
}

// loglik returns the weighted mean log-likelihood of the observed returns.
func (p posterior) loglik(r *ragged, precision kernel.Matrix) float64 {
	coverage, logDet := r.coverage.Row(0), p.logDet
	for i, inverse := range precision.Row(0) {
		logDet -= coverage[i] * math.Log(inverse)
	}
	return loglik(floats.Sum(coverage), logDet, floats.Dot(r.squares.Row(0), precision.Row(0))-p.explained)
}

// gradient returns Dᵢ − Gᵢ·cᵢ for each asset, and its expected sum of squared residuals, where Dᵢ = Σ wₜ·yₜᵢ·zₜ and
// Gᵢ = Σ wₜ·(Vₜ + zₜ·zₜᵀ) run over the periods that the asset was observed in.
func (a algebra) gradient(p posterior, m *Moments, loadings kernel.Matrix) (gradient, residuals kernel.Matrix) {
	gradient = a.mul(a.scaled(a.transpose(p.scores), m.weights), m.rows)
	residuals, again := a.matrix(1, loadings.Cols), a.matrix(1, loadings.Cols)
	a.ColumnDots(residuals, loadings, gradient)
	a.MulAdd(gradient, a.negated(p.moments), loadings)
	for _, s := range p.sweeps {
		for place, asset := range s.assets {
			for j, v := range s.missed.Row(place) {
				gradient.Data[j*gradient.Stride+asset] += v
			}
		}
	}
	a.ColumnDots(again, loadings, gradient)
	for i, squares := range m.gaps.squares.Row(0) {
		residuals.Data[i] = squares - residuals.Data[i] - again.Data[i]
	}
	return gradient, residuals
}
