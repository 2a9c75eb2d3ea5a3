package estimators_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/fa"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/estimators/hfa"
	"hyfa.dev/hyfa/estimators/ols"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const seeds, periods, assets, given, hidden = 6, 120, 21, 2, 2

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

// eachEstimator tries every estimator on several markets.
func eachEstimator(t *testing.T, test func(t *testing.T, e risk.Estimator, market rt.Market, random *rand.Rand)) {
	options := risk.Options{"factors": given + hidden}
	for _, e := range []risk.Estimator{
		configure(t, fa.New(), options), configure(t, ffa.New(), options), configure(t, hfa.New(), options), ols.New(),
	} {
		t.Run(e.Info().Name, func(t *testing.T) {
			for seed := range uint64(seeds) {
				test(t, e, rt.Draw(seed, periods, assets, given, hidden), rand.New(rand.NewPCG(seed, 1)))
			}
		})
	}
}

// follows wants the returns T·y and the exposures U·B to give the covariance T·Ω·Tᵀ.
func follows(t *testing.T, e risk.Estimator, market rt.Market, onReturns, onExposures mat.Matrix) {
	t.Helper()
	changed := rt.Market{Returns: rt.Mul(market.Returns, onReturns.T()), Exposures: rt.Mul(onExposures, market.Exposures)}
	back := rt.Inverse(onReturns)
	got := rt.Mul(back, fit(t, e, changed.Problem(t)).Model.Dense(), back.T())
	rt.NearMatrix(t, "Ω", got, fit(t, e, market.Problem(t)).Model.Dense(), 1e-8)
}

func TestReorderingAssetsReordersTheModel(t *testing.T) {
	eachEstimator(t, func(t *testing.T, e risk.Estimator, market rt.Market, random *rand.Rand) {
		var permutation mat.Dense
		permutation.Permutation(assets, random.Perm(assets))
		follows(t, e, market, &permutation, &permutation)
	})
}

func TestScalingReturnsScalesTheModel(t *testing.T) {
	eachEstimator(t, func(t *testing.T, e risk.Estimator, market rt.Market, random *rand.Rand) {
		var scale mat.Dense
		scale.Scale(1000*random.Float64(), rt.Identity(assets))
		follows(t, e, market, &scale, rt.Identity(assets))
		if !e.Info().Exposures { // factor analysis follows each asset's own units too
			scale.Apply(func(_, _ int, v float64) float64 { return v * (0.01 + random.Float64()) }, &scale)
			follows(t, e, market, &scale, rt.Identity(assets))
		}
	})
}

func TestThreadsChangeNoBit(t *testing.T) {
	eager := kernel.Config{ISA: kernel.Best(), Threads: 4, Tuning: kernel.DefaultTuning()}
	eager.Tuning.ThreadWork = 1
	eachEstimator(t, func(t *testing.T, e risk.Estimator, market rt.Market, _ *rand.Rand) {
		one, several := market.Problem(t), market.Problem(t)
		one.Engine, several.Engine = kernel.New(1), eager.New()
		rt.Equal(t, "the fit", fit(t, e, several), fit(t, e, one))
	})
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
				rt.NearMatrix(t, "the loadings from "+form, got.Model.Exposures, want.Model.Exposures, 1e-6)
				rt.NearMatrix(t, "Ω from "+form, got.Model.Dense(), want.Model.Dense(), 1e-6)
			}
		}
	}
}
