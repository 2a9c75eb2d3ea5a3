package ledoitwolf_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/ledoitwolf"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func textbook(returns *mat.Dense, halfLife float64) *mat.Dense {
	periods, assets := returns.Dims()
	s := rt.Moments(returns, risk.Memory{HalfLife: halfLife})
	var noise, total float64
	for t := range periods {
		weight, y := math.Pow(0.5, float64(periods-1-t)/halfLife), returns.RowView(t)
		miss := weight * mat.Norm(rt.Plus(rt.Mul(y, y.T()), -1, s), 2)
		noise, total = noise+miss*miss, total+weight
	}
	offset := rt.Plus(s, -mat.Trace(s)/float64(assets), rt.Identity(assets))
	distance := total * mat.Norm(offset, 2)
	return rt.Plus(s, -min(1, noise/(distance*distance)), offset)
}

func TestAgreesWithDenseFormulasUnderAHalfLife(t *testing.T) {
	for _, periods := range []int{8, 150} {
		market := rt.Draw(1, periods, 20, 0, 2)
		p := market.Problem(t)
		p.Memory.HalfLife = 25
		fit, err := ledoitwolf.New().Fit(t.Context(), p)
		rt.Check(t, err)
		rt.NearMatrix(t, "Ω", fit.Model.Dense(), textbook(market.Returns, 25), 1e-12)

		rt.Check(t, p.History.Apply(risk.Update{Universe: risk.FullSet(12).Candidates}))
		fit, err = ledoitwolf.New().Fit(t.Context(), p)
		rt.Check(t, err)
		members := mat.DenseCopyOf(market.Returns.Slice(0, periods, 0, 12))
		rt.NearMatrix(t, "Ω of the universe", fit.Model.Dense(), textbook(members, 25), 1e-12)
	}
}
