package factor_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// soundFit wants a model that the host would accept, whose ℓ is as reported, and that keeps to the floor.
func soundFit(t *testing.T, solver factor.Solver, market rt.Market, p risk.Problem, statistical int) risk.Fit {
	t.Helper()
	got, s := fit(t, solver, p, statistical), rt.Moments(market.Returns, p.Memory)
	inSample, err := factor.InSample(p, got.Model)
	rt.Check(t, err)
	want := rt.Loglik(got.Model.Dense(), s)
	rt.Near(t, "the fit's ℓ", got.Loglik, want, 1e-5)
	rt.Near(t, "InSample", inSample, want, 1e-5)
	for i, variance := range got.Model.Specific {
		if variance < 0.999*factor.FloorShare*s.At(i, i) {
			t.Errorf("specific variance %d is %v of a total of %v", i, variance, s.At(i, i))
		}
	}
	return got
}

func warnsOf(t *testing.T, got risk.Fit, asset string) {
	t.Helper()
	if !strings.Contains(strings.Join(got.Warnings, "\n"), `"`+asset+`"`) {
		t.Errorf("no warning names %s: %q", asset, got.Warnings)
	}
}

func TestZeroFactorsLeaveTheVariances(t *testing.T) {
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		for _, assets := range []int{1, 9} {
			market := rt.Draw(1, 40, assets, 0, 1)
			got := soundFit(t, solver, market, market.Problem(t), 0)
			rt.NearMatrix(t, "Ω", got.Model.Dense(), rt.Diagonal(rt.Moments(market.Returns, risk.Memory{})), 1e-12)
		}
	})
}

func TestDuplicateAssetsStopAtTheFloor(t *testing.T) {
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		market := rt.Draw(2, 100, 12, 0, 2)
		market.Returns.SetCol(7, mat.Col(nil, 3, market.Returns))
		got := soundFit(t, solver, market, market.Problem(t), 3)
		warnsOf(t, got, "a3")
		warnsOf(t, got, "a7")
	})
}

// One factor would need a loading of √(0.8·0.8/0.5) > 1, so the maximum has the first asset as the factor itself.
func TestHeywoodCase(t *testing.T) {
	correlations := mat.NewSymDense(3, []float64{1, 0.8, 0.8, 0.8, 1, 0.5, 0.8, 0.5, 1})
	var cholesky mat.Cholesky
	cholesky.Factorize(correlations)
	market := rt.Market{Returns: &mat.Dense{}}
	market.Returns.Scale(math.Sqrt(3), cholesky.RawU())
	p := market.Problem(t)
	p.Memory.Window = 3
	boundary := mat.NewSymDense(3, []float64{1, 0.8, 0.8, 0.8, 1, 0.64, 0.8, 0.64, 1})
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		got := soundFit(t, solver, market, p, 1)
		rt.Near(t, "ℓ", got.Loglik, rt.Loglik(boundary, correlations), 1e-3)
		rt.NearMatrix(t, "Ω", got.Model.Dense(), boundary, 2e-3)
		warnsOf(t, got, "a0")
	})
}

func TestRedundantOrRescaledExposuresChangeNothing(t *testing.T) {
	const assets = 24
	market := rt.Draw(3, 200, assets, 1, 2)
	style := mat.Col(nil, 0, market.Exposures)
	build := func(columns int, value func(i, j int) float64) rt.Market {
		exposures := mat.NewDense(assets, columns, nil)
		exposures.Apply(func(i, j int, _ float64) float64 { return value(i, j) }, exposures)
		return rt.Market{Returns: market.Returns, Exposures: exposures}
	}
	// Three industries, then the style, then what is added.
	with := func(styleAt func(i int) float64, added ...func(i int) float64) rt.Market {
		return build(4+len(added), func(i, j int) float64 {
			if j >= 3 {
				return append([]func(int) float64{styleAt}, added...)[j-3](i)
			}
			return rt.Identity(3).At(i%3, j)
		})
	}
	plain := func(i int) float64 { return style[i] }
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		solver.Tolerance = 1e-9
		want := fit(t, solver, with(plain).Problem(t), 2)
		for name, variant := range map[string]rt.Market{
			"market beside all industries": with(plain, func(int) float64 { return 1 }),
			"an all-zero exposure":         with(plain, func(int) float64 { return 0 }),
			"a repeated exposure":          with(plain, plain),
			"raw market values":            with(func(i int) float64 { return 1e12 + 1e11*style[i] }),
			"tiny values":                  with(func(i int) float64 { return 1e-12 * style[i] }),
			"raw values and a market":      with(func(i int) float64 { return 1e11 * style[i] }, func(int) float64 { return 1 }),
		} {
			t.Run(name, func(t *testing.T) {
				got := soundFit(t, solver, variant, variant.Problem(t), 2)
				rt.NearMatrix(t, "Ω", got.Model.Dense(), want.Model.Dense(), 1e-3)
			})
		}
		zero := build(1, func(int, int) float64 { return 0 })
		rt.Near(t, "ℓ with only a zero exposure", soundFit(t, solver, zero, zero.Problem(t), 3).Loglik,
			fit(t, solver, rt.Market{Returns: market.Returns}.Problem(t), 3).Loglik, 1e-6)
	})
}

func TestAssetAloneInItsIndustryKeepsItsRisk(t *testing.T) {
	market := rt.Draw(4, 200, 15, 2, 1)
	market.Exposures.SetCol(1, append(make([]float64, 14), 1))
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		got := soundFit(t, solver, market, market.Problem(t), 2).Model.Dense().At(14, 14)
		rt.Near(t, "its variance over the sample's", got/rt.Moments(market.Returns, risk.Memory{}).At(14, 14), 1, 0.01)
	})
}

func TestExtremeScales(t *testing.T) {
	market := rt.Draw(5, 100, 15, 2, 2)
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		want := fit(t, solver, market.Problem(t), 2)
		for _, scale := range []float64{1e-20, 1e-6, 1e6, 1e10, 1e20} {
			scaled := rt.Market{Returns: &mat.Dense{}, Exposures: market.Exposures}
			scaled.Returns.Scale(scale, market.Returns)
			got := soundFit(t, solver, scaled, scaled.Problem(t), 2)
			rt.Near(t, fmt.Sprint("ℓ at scale ", scale), got.Loglik+15*math.Log(scale), want.Loglik, 1e-4)
		}
	})
}

func TestAsManyFactorsAsAreAllowed(t *testing.T) {
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		for _, c := range []struct{ periods, assets, given, most int }{
			{50, 6, 0, 5}, {50, 6, 2, 3}, {5, 20, 0, 4}, {5, 20, 3, 4},
		} {
			market := rt.Draw(6, c.periods, c.assets, c.given, 1)
			soundFit(t, solver, market, market.Problem(t), c.most)
			_, err := solver.Fit(t.Context(), market.Problem(t), c.most+1)
			rt.Fails(t, err, "too many", fmt.Sprintf("at most %d work", c.given+c.most))
		}
	})
}

func TestStillAssetIsLeftOut(t *testing.T) {
	market := rt.Draw(7, 30, 5, 0, 1)
	market.Returns.SetCol(2, slices.Repeat([]float64{0}, 30))
	fit, err := factor.NewSolver().Fit(t.Context(), market.Problem(t), 1)
	rt.Check(t, err)
	rt.Equal(t, "the assets", fit.Model.Assets, []int{0, 1, 3, 4})

	market.Returns.Zero()
	_, err = factor.NewSolver().Fit(t.Context(), market.Problem(t), 1)
	rt.Fails(t, err, "no asset", "moves")
}
