package sample_test

import (
	"testing"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/sample"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestIsTheMomentsAndWarnsOfAShortMemory(t *testing.T) {
	market := rt.Draw(1, 90, 20, 0, 2)
	p := market.Problem(t)
	for halfLife, warnings := range map[float64]int{50: 0, 4: 1} {
		p.Memory.HalfLife = halfLife
		fit, err := sample.New().Fit(t.Context(), p)
		rt.Check(t, err)
		rt.NearMatrix(t, "Ω", fit.Model.Dense(), rt.Moments(market.Returns, p.Memory), 1e-13)
		rt.Equal(t, "the number of warnings", len(fit.Warnings), warnings)
	}
}

func TestRefusesASingularCovariance(t *testing.T) {
	_, err := sample.New().Plan(risk.Shape{Assets: 30, Periods: 29})
	rt.Fails(t, err, "30 assets", "reaches 29", "ledoit_wolf")
	_, err = sample.New().Plan(risk.Shape{Assets: 30, Periods: 30})
	rt.Check(t, err)

	market := rt.Draw(2, 40, 5, 0, 1)
	market.Fill(3, 0, 40, 0)
	_, err = sample.New().Fit(t.Context(), market.Problem(t))
	rt.Fails(t, err, `"a3" never moves`)
}
