// Package ledoitwolf shrinks S towards a multiple of the identity, by the share that minimises the expected squared
// error. With μ the mean of S's diagonal and weights w that sum to 1,
//
//	Ω = (1 − δ)·S + δ·μ·I    δ = min(1, Σ wₜ²·‖yₜ·yₜᵀ − S‖² / ‖S − μ·I‖²)
//
// Under equal weights that is Ledoit and Wolf's estimator for returns with a mean of zero.
package ledoitwolf

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// Estimator is the estimator "ledoit_wolf". It has no options.
type Estimator struct{}

// New returns the estimator.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{Name: "ledoit_wolf", Help: "The sample covariance, shrunk towards a multiple of the identity."}
}

// Plan refuses a single period, which shows no error to shrink by.
func (*Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	if shape.Periods < 2 {
		return risk.Plan{}, errors.New("the shrinkage needs at least 2 periods; start later, or lengthen the memory")
	}
	return risk.Plan{}, nil
}

// Fit fits the model.
func (*Estimator) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	model := factor.Sample(p)
	s, size := model.Covariance, model.Size()
	mean, squares := s.Trace()/float64(size), inner(s, s)
	shrinkage := 1.0
	if distance := squares - float64(size)*mean*mean; distance > 0 {
		shrinkage = min(1, max(0, samplingError(p, model, squares))/distance)
	}
	for i := range size {
		row := upperRow(s, i)
		floats.Scale(1-shrinkage, row)
		row[0] += shrinkage * mean
	}
	return risk.Fit{Model: model}, nil
}

// samplingError returns Σ wₜ²·‖yₜ·yₜᵀ − S‖² = Σ wₜ²·(‖yₜ‖⁴ − 2·yₜᵀ·S·yₜ + ‖S‖²), given ‖S‖².
func samplingError(p risk.Problem, sample *risk.Model, squares float64) float64 {
	rows, weights := p.History.Weighted(p.Memory)
	fourths := 0.0
	for t, weight := range weights {
		row, length := rows.Row(t), 0.0
		if sample.Assets == nil {
			length = floats.Dot(row, row)
		}
		for _, asset := range sample.Assets {
			length += row[asset] * row[asset]
		}
		fourths += weight * weight * length * length
	}
	// Squared weights are those of half the half-life. The History keeps those moments up to date by rank one,
	// which spares a product with every row.
	overlap := squares
	if p.Memory.Window == 0 {
		p.Memory.HalfLife = cmp.Or(p.Memory.HalfLife, risk.DefaultHalfLife) / 2
		overlap = inner(sample.Covariance, factor.Sample(p).Covariance)
	}
	return fourths + floats.Dot(weights, weights)*(squares-2*overlap)
}

// inner returns tr(a·b).
func inner(a, b *mat.SymDense) float64 {
	sum := 0.0
	for i := range a.SymmetricDim() {
		x, y := upperRow(a, i), upperRow(b, i)
		sum += x[0]*y[0] + 2*floats.Dot(x[1:], y[1:])
	}
	return sum
}

// upperRow returns row i from the diagonal on.
func upperRow(s *mat.SymDense, i int) []float64 {
	raw := s.RawSymmetric()
	return raw.Data[i*raw.Stride+i : i*raw.Stride+raw.N]
}
