package state_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/state"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// modelOf returns one of four assets whose factors are correlated, and have the given exposures.
func modelOf(names []string, exposures ...[]float64) *risk.Model {
	x := mat.NewSymDense(len(names), nil)
	for i := range names {
		for j := range i + 1 {
			x.SetSym(i, j, 1/float64(1+i+j))
		}
	}
	return &risk.Model{
		Factors: names, FactorCovariance: x, Specific: []float64{1, 1, 1, 1},
		Exposures: mat.DenseCopyOf(mat.NewDense(len(names), 4, slices.Concat(exposures...)).T()),
	}
}

func TestFactorsKeepTheirNamesAndSigns(t *testing.T) {
	assets, names := []string{"a", "b", "c", "d"}, []string{"size", "stat_1", "stat_2", "stat_3"}
	size, level := []float64{1, 2, 3, 4}, []float64{2, 2, 2, 2}
	slope, twist := []float64{1, 1, -1, -1}, []float64{1, -1, 1, -1}
	var axes state.Axes
	follow := func(fitted *risk.Model, returns kernel.Matrix, want *risk.Model) {
		t.Helper()
		axes = axes.Follow(assets, fitted)
		followed := axes.Apply(fitted, returns)
		rt.Equal(t, "the names", followed.Factors, want.Factors)
		rt.NearMatrix(t, "the exposures", followed.Exposures, want.Exposures, 1e-12)
		rt.NearMatrix(t, "the covariance", followed.Dense(), fitted.Dense(), 1e-14)
	}
	first, none := modelOf(names, size, level, slope, twist), kernel.Matrix{}
	follow(first, none, first)

	// The first turns round, and the others blend, as 0.6·slope + 0.8·twist and 0.8·slope − 0.6·twist.
	returns := kernel.FromGonum(mat.NewDense(1, 4, []float64{1, 2, 5, 10}))
	one, other := []float64{1.4, -0.2, 0.2, -1.4}, []float64{0.2, 1.4, -1.4, -0.2}
	follow(modelOf(names, size, []float64{-2, -2, -2, -2}, one, other), returns, first)
	rt.NearMatrix(t, "the factor returns", returns.Dense(), mat.NewDense(1, 4, []float64{1, -2, 11, -2}), 1e-14)

	follow(modelOf(names[1:3], twist, level), none, modelOf([]string{"stat_1", "stat_3"}, level, twist))

	// The lost one comes back, among assets that have moved.
	assets = []string{"d", "c", "b", "a"}
	back := modelOf(names[1:], level, []float64{-1, -1, 1, 1}, []float64{-1, 1, -1, 1})
	follow(modelOf(names[1:], slope, twist, level), none, back)

	names, bend := append(names[1:], "stat_4"), []float64{1, -1, -1, 1}
	follow(modelOf(names, slope, twist, level, bend), none,
		modelOf(names, level, []float64{-1, -1, 1, 1}, []float64{-1, 1, -1, 1}, bend))
}
