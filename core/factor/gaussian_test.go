package factor_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func twoFactorModel(x ...float64) *risk.Model {
	return &risk.Model{
		Factors: []string{"a", "b"}, Exposures: rt.Normals(1, 5, 2), FactorCovariance: mat.NewSymDense(2, x),
		Specific: []float64{1e-4, 2e-4, 3e-4, 4e-4, 5e-4},
	}
}

func TestGaussianAgreesWithDenseFormulas(t *testing.T) {
	regular := twoFactorModel(2e-4, -1e-4, -1e-4, 3e-4)
	market := rt.Draw(1, 30, 5, 0, 2)
	for name, model := range map[string]*risk.Model{
		"factor form":         regular,
		"singular covariance": twoFactorModel(1e-4, 1e-4, 1e-4, 1e-4),
		"zero covariance":     twoFactorModel(0, 0, 0, 0),
		"no factors":          {Specific: regular.Specific},
		"full covariance":     {Covariance: regular.Dense()},
	} {
		t.Run(name, func(t *testing.T) {
			omega, y := model.Dense(), market.Returns.RawRowView(0)
			g, err := factor.NewGaussian(kernel.New(1), model)
			rt.Check(t, err)
			rt.Near(t, "Loglik", g.Loglik(y), rt.Score(omega, mat.NewVecDense(5, y)), 1e-10)
			rt.NearMatrix(t, "Ω·Solve(y)", rt.Mul(omega, mat.NewVecDense(5, g.Solve(y))), mat.NewVecDense(5, y), 1e-12)
			for _, memory := range []risk.Memory{{HalfLife: 7}, {Window: 2}} {
				p := market.Problem(t)
				p.Memory = memory
				got, err := factor.InSample(p, model)
				rt.Check(t, err)
				rt.Near(t, "InSample", got, rt.Loglik(omega, rt.Moments(market.Returns, memory)), 1e-10)
			}
		})
	}
}

func TestFullCovarianceOfManyBlocksWithGaps(t *testing.T) {
	for _, assets := range []int{1, 23, 24, 25, 77} {
		market := rt.Draw(2, 150, assets, 0, 1)
		omega := rt.Moments(market.Returns, risk.Memory{})
		model, y := &risk.Model{Covariance: omega}, market.Returns.RawRowView(3)
		g, err := factor.NewGaussian(kernel.New(2), model)
		rt.Check(t, err)
		rt.Near(t, "Loglik", g.Loglik(y), rt.Score(omega, mat.NewVecDense(assets, y)), 1e-9)
		if assets == 1 {
			continue
		}
		ragged := market.WithGaps(3, 0.1)
		ragged.Fill(0, 0, 150, math.NaN())
		p := ragged.Problem(t)
		p.Memory = risk.Memory{HalfLife: 30}
		got, err := g.InSample(p)
		rt.Check(t, err)
		rt.Near(t, "InSample", got, rt.ObservedLoglik(model, ragged.Returns, 30), 1e-9)
	}
}

func TestGaussianRefusesBadModels(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*risk.Model)
	}{
		{"empty", func(m *risk.Model) { *m = risk.Model{} }},
		{"specific variance 2 is 0", func(m *risk.Model) { m.Specific[1] = 0 }},
		{"specific variance 1 is NaN", func(m *risk.Model) { m.Specific[0] = math.NaN() }},
		{"exposures are not all finite", func(m *risk.Model) { m.Exposures.Set(4, 1, math.Inf(1)) }},
		{"not finite", func(m *risk.Model) { m.FactorCovariance.SetSym(0, 1, math.NaN()) }},
		{"not positive semidefinite", func(m *risk.Model) { m.FactorCovariance.SetSym(0, 1, 2) }},
		{"not positive semidefinite", func(m *risk.Model) { m.FactorCovariance.SetSym(1, 1, -1e-4) }},
		{"do not fit together", func(m *risk.Model) { m.Factors = m.Factors[:1] }},
		{"do not fit together", func(m *risk.Model) { m.Specific = m.Specific[:4] }},
		{"both", func(m *risk.Model) { m.Covariance = m.Dense() }},
		{"positive definite", func(m *risk.Model) { *m = risk.Model{Covariance: mat.NewSymDense(2, []float64{1, 2, 2, 1})} }},
	} {
		model := twoFactorModel(1, 0, 0, 1)
		c.spoil(model)
		_, err := factor.NewGaussian(kernel.New(1), model)
		rt.Fails(t, err, c.want)
	}
}

func TestSingularCovarianceIsRefusedWhateverTheRounding(t *testing.T) {
	for seed := range uint64(20) {
		returns := rt.Draw(seed, 100, 30, 0, 2).Returns
		for row := range 100 {
			returns.Set(row, 29, 1.7*returns.At(row, 3))
		}
		_, err := factor.NewGaussian(kernel.New(1), &risk.Model{Covariance: rt.Moments(returns, risk.Memory{Window: 100})})
		rt.Fails(t, err, "positive definite")
	}
}
