package estimators_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/fa"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/estimators/hfa"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const seeds, periods, assets, factors = 6, 120, 21, 4

func configure(t *testing.T, e risk.Estimator, options risk.Options) risk.Estimator {
	t.Helper()
	e, err := risk.Configure(e, options)
	rt.Check(t, err)
	return e
}

func fit(t *testing.T, e risk.Estimator, p risk.Problem) risk.Fit {
	t.Helper()
	result, err := e.Fit(t.Context(), p)
	rt.Check(t, err)
	return result
}

func TestFactorAnalysisFollowsEachAssetsOwnUnits(t *testing.T) {
	for seed := range uint64(seeds) {
		market, random := rt.Draw(seed, periods, assets, 0, factors), rand.New(rand.NewPCG(seed, 1))
		var units mat.Dense
		units.Apply(func(_, _ int, v float64) float64 { return v * (10 + 1000*random.Float64()) }, rt.Identity(assets))
		changed, back := rt.Market{Returns: rt.Mul(market.Returns, &units)}, rt.Inverse(&units)
		for _, e := range []risk.Estimator{fa.New(), ffa.New()} {
			e = configure(t, e, risk.Options{"factors": factors})
			got := rt.Mul(back, fit(t, e, changed.Problem(t)).Model.Dense(), back)
			rt.NearMatrix(t, "Ω", got, fit(t, e, market.Problem(t)).Model.Dense(), 1e-8)
		}
	}
}

func TestFactorAnalysisIsTheSameInEveryForm(t *testing.T) {
	for seed := range uint64(seeds) {
		// The periods run from fewer than the assets to more.
		p := rt.Draw(seed, 15+20*int(seed), assets, 0, 3).Problem(t)
		p.Memory = []risk.Memory{{HalfLife: 30}, {Window: 50}}[seed%2]
		want := fit(t, configure(t, fa.New(), risk.Options{"factors": 3}), p)
		for _, form := range []string{"auto", "moments", "rows"} {
			for _, e := range []risk.Estimator{ffa.New(), hfa.New()} {
				got := fit(t, configure(t, e, risk.Options{"factors": 3, "form": form}), p)
				rt.Near(t, "ℓ from "+form, got.Loglik, want.Loglik, 1e-8)
				rt.NearMatrix(t, "the loadings from "+form, got.Model.Exposures, want.Model.Exposures, 1e-5)
				rt.NearMatrix(t, "Ω from "+form, got.Model.Dense(), want.Model.Dense(), 1e-6)
			}
		}
	}
}
