package adaptive_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/adaptive"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const periods, assets = 756, 120

// planted returns a market of a few factors, and its true covariance. Specific volatilities are 1%.
func planted(factors int) (rt.Market, *mat.Dense) {
	loadings := rt.Normals(1, factors, assets)
	floats.AddConst(2, loadings.RawRowView(0))
	loadings.Scale(0.005, loadings)
	returns := rt.Plus(rt.Mul(rt.Normals(2, periods, factors), loadings), 0.01, rt.Normals(3, periods, assets))
	return rt.Market{Returns: returns}, rt.Plus(rt.Mul(loadings.T(), loadings), 1e-4, rt.Identity(assets))
}

func modelOf(t *testing.T, market rt.Market) *risk.Model {
	t.Helper()
	fit, err := adaptive.New().Fit(t.Context(), market.Problem(t))
	rt.Check(t, err)
	return fit.Model
}

func TestItComesCloseToAKnownModel(t *testing.T) {
	for _, factors := range []int{1, 4, 9} {
		market, truth := planted(factors)
		for name, m := range map[string]rt.Market{"complete": market, "with gaps": market.WithGaps(4, 0.2)} {
			// The sample covariance of complete returns would lose about assets/(4·periods), which is 0.04.
			if lost := (rt.Loglik(truth, truth) - rt.Loglik(modelOf(t, m).Dense(), truth)) / assets; lost > 0.032 {
				t.Errorf("%d factors, %s: it loses %.4f an asset against the truth", factors, name, lost)
			}
		}
	}
}

func TestMoreStructureGetsMoreFactors(t *testing.T) {
	simple, _ := planted(1)
	rich, _ := planted(24)
	if few, many := len(modelOf(t, simple).Factors), len(modelOf(t, rich).Factors); few > 18 || many < 24 {
		t.Errorf("it keeps %d factors where there is one, and %d where there are 24", few, many)
	}
}

// scaleResidual multiplies an asset's specific return in one period of a planted market.
func scaleResidual(market rt.Market, noise *mat.Dense, period, asset int, by float64) {
	market.Returns.Set(period, asset, market.Returns.At(period, asset)+(by-1)*0.01*noise.At(period, asset))
}

func TestItLearnsHowLongVolatilityLasts(t *testing.T) {
	ratio := func(spell int) float64 {
		market, _ := planted(2)
		noise, regimes := rt.Normals(3, periods, assets), rt.Normals(5, periods+assets, assets)
		var wild, calm []int
		for i := range assets {
			for period := range periods {
				isWild := regimes.At((period+i)/spell, i) > 0
				if period >= periods-30 {
					isWild = i%2 == 0
				}
				if isWild {
					scaleResidual(market, noise, period, i, 2)
				}
			}
			if i%2 == 0 {
				wild = append(wild, i)
			} else {
				calm = append(calm, i)
			}
		}
		model := modelOf(t, market)
		return floats.Sum(model.Among(wild).Specific) / floats.Sum(model.Among(calm).Specific)
	}
	// In the last 30 periods, half of the assets had four times the variance of the others.
	if lasting, fleeting := ratio(100), ratio(1); lasting < 1.8 || fleeting > 1.3 {
		t.Errorf("their forecasts differ %.2f-fold where spells have lasted, and %.2f-fold where not", lasting, fleeting)
	}
}

func TestItForeseesQuarterlyAnnouncements(t *testing.T) {
	market, _ := planted(2)
	noise, dates := rt.Normals(3, periods, assets), rt.Dates(periods)
	var due, notDue []int
	for i := range assets {
		next := float64(2 + 91*i/assets) // days after the last date
		for period, date := range dates {
			if math.Abs(math.Remainder(next+dates[periods-1].Sub(date).Hours()/24, 365.25/4)) < 1.5 {
				scaleResidual(market, noise, period, i, 6)
			}
		}
		if next < 7 {
			due = append(due, i)
		} else if next > 30 && next < 60 {
			notDue = append(notDue, i)
		}
	}
	model := modelOf(t, market)
	mean := func(among []int) float64 { return floats.Sum(model.Among(among).Specific) / float64(len(among)) }
	if ratio := mean(due) / mean(notDue); ratio < 2.5 {
		t.Errorf("a week with an announcement has only %.2f times the forecast variance", ratio)
	}
}

func TestNamedFactorsCarryWhatTheirExposuresExplain(t *testing.T) {
	market := rt.Draw(6, periods, assets, 2, 1)
	model := modelOf(t, market)
	rt.Equal(t, "the first factors", model.Factors[:3], []string{"f0", "f1", "stat_1"})
	given := model.Exposures.Slice(0, assets, 0, 2)
	rt.NearMatrix(t, "their exposures", given, market.Exposures, 0)

	// The exposures are independent of the hidden factor's, so regressions across assets recover their returns.
	var slopes mat.Dense
	rt.Check(t, slopes.Solve(given, market.Returns.T()))
	want := rt.Moments(mat.DenseCopyOf(slopes.T()), risk.Memory{Window: 100})
	for j := range 2 {
		rt.Near(t, "a named factor's variance, over the regression's", model.FactorCovariance.At(j, j)/want.At(j, j), 1, 0.3)
	}
}

func TestDegenerateMarketsGiveAModel(t *testing.T) {
	for name, spoil := range map[string]func(rt.Market) rt.Market{
		"three periods": func(m rt.Market) rt.Market { return m.Head(3) },
		"a flat day": func(m rt.Market) rt.Market {
			m.Returns.SetRow(59, make([]float64, 12))
			return m
		},
		"an empty day": func(m rt.Market) rt.Market {
			m.Returns.SetRow(58, slices.Repeat([]float64{math.NaN()}, 12))
			return m
		},
		"twins, a constant and a wild print": func(m rt.Market) rt.Market {
			m.Returns.SetCol(1, mat.Col(nil, 0, m.Returns))
			m.Fill(2, 0, 60, 0)
			m.Returns.Set(59, 3, 50)
			return m
		},
	} {
		if model := modelOf(t, spoil(rt.Draw(7, 60, 12, 2, 1))); !new(mat.Cholesky).Factorize(model.Dense()) {
			t.Errorf("%s: the model is not positive definite", name)
		}
	}
}

func TestADamagedStateIsRefused(t *testing.T) {
	p := rt.Draw(7, 60, 12, 0, 1).Problem(t)
	fit, err := adaptive.New().Fit(t.Context(), p)
	rt.Check(t, err)
	for _, length := range []int{3, 60, len(fit.State) - 20} {
		p.Start = fit.State[:length]
		_, err = adaptive.New().Fit(t.Context(), p)
		rt.Fails(t, err, "damaged")
	}
}

func TestAShortHalfLifeGetsFewFactors(t *testing.T) {
	market, truth := planted(1)
	p := market.Problem(t)
	p.Memory = risk.Memory{HalfLife: 5}
	fit, err := adaptive.New().Fit(t.Context(), p)
	rt.Check(t, err)
	if lost := (rt.Loglik(truth, truth) - rt.Loglik(fit.Model.Dense(), truth)) / assets; lost > 0.15 {
		t.Errorf("with %d factors it loses %.3f an asset against the truth", len(fit.Model.Factors), lost)
	}
}

func TestAssetsThatLeftDoNotSpoilTheOthers(t *testing.T) {
	const left = 80
	market, _ := planted(9)
	alone := modelOf(t, rt.Market{Returns: mat.DenseCopyOf(market.Returns.Slice(0, periods, 0, assets-left))})
	for i := assets - left; i < assets; i++ {
		market.Fill(i, periods-200-i, periods, math.NaN())
	}
	beside := modelOf(t, market).Among(alone.Covered())
	rt.Near(t, "their specific variance, over that when fitted alone",
		floats.Sum(beside.Specific)/floats.Sum(alone.Specific), 1, 0.02)
}
