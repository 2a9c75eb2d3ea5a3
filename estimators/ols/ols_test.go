package ols_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/ols"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func fit(t *testing.T, p risk.Problem) risk.Fit {
	t.Helper()
	result, err := ols.New().Fit(t.Context(), p)
	rt.Check(t, err)
	return result
}

func TestAgreesWithDenseFormulas(t *testing.T) {
	market := rt.Draw(1, 70, 13, 3, 1)
	p, c, s := market.Problem(t), market.Exposures, rt.Moments(market.Returns, risk.Memory{})
	regress := rt.Mul(rt.Inverse(rt.Mul(c.T(), c)), c.T())
	residual := rt.Plus(rt.Identity(13), -1, rt.Mul(c, regress))
	for _, p.Recurring = range []bool{false, true} { // from the rows, and from S
		model := fit(t, p).Model
		rt.Equal(t, "the factors", model.Factors, []string{"f0", "f1", "f2"})
		rt.NearMatrix(t, "B", model.Exposures, c, 0)
		rt.NearMatrix(t, "X", model.FactorCovariance, rt.Mul(regress, s, regress.T()), 1e-12)
		rt.NearMatrix(t, "R", mat.NewDiagDense(13, model.Specific), rt.Diagonal(rt.Mul(residual, s, residual.T())), 1e-12)
	}
}

func TestNoExposuresLeaveTheVariances(t *testing.T) {
	market := rt.Draw(2, 40, 6, 0, 1)
	want := rt.Diagonal(rt.Moments(market.Returns, risk.Memory{}))
	rt.NearMatrix(t, "Ω", fit(t, market.Problem(t)).Model.Dense(), want, 1e-12)
}

func TestDependentExposuresAndALoneAsset(t *testing.T) {
	market := rt.Draw(3, 90, 9, 0, 2)
	market.Exposures = mat.NewDense(9, 5, nil) // three industries, the market and an empty industry
	for i, industry := range []int{0, 0, 0, 0, 1, 1, 1, 1, 2} {
		market.Exposures.Set(i, industry, 1)
	}
	market.Exposures.SetCol(3, slices.Repeat([]float64{1}, 9))
	p := market.Problem(t)
	all := fit(t, p)
	p.Set = risk.NewSet(0, 1, 2)
	rt.NearMatrix(t, "Ω", all.Model.Dense(), fit(t, p).Model.Dense(), 1e-10)

	variance := rt.Moments(market.Returns, risk.Memory{}).At(8, 8)
	rt.Near(t, "the lone asset's specific share", all.Model.Specific[8]/variance, factor.FloorShare, 1e-12)
	rt.Near(t, "the lone asset's whole share", all.Model.Dense().At(8, 8)/variance, 1+factor.FloorShare, 1e-10)
	rt.Equal(t, "the number of warnings", len(all.Warnings), 1)
}

func TestPlanLeavesAResidual(t *testing.T) {
	shape := risk.Shape{Assets: 4, Periods: 50, Candidates: rt.Candidates(1, 3)}
	_, err := ols.New().Plan(shape)
	rt.Fails(t, err, "4 exposures are too many for 4 assets")
	shape.Selected = true
	plan, err := ols.New().Plan(shape)
	rt.Check(t, err)
	rt.Equal(t, "the budget", *plan.Budget, 3)
}
