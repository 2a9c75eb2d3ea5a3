package pca_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/pca"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// textbook decomposes all of S.
func textbook(s *mat.SymDense, k int) *mat.Dense {
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(s, true)
	eigen.VectorsTo(&vectors)
	m, values := s.SymmetricDim(), eigen.Values(nil)
	clear(values[:m-k])
	omega := rt.Mul(&vectors, mat.NewDiagDense(m, values), vectors.T())
	for i := range m {
		omega.Set(i, i, max(s.At(i, i), omega.At(i, i)+factor.FloorShare*s.At(i, i)))
	}
	return omega
}

func fit(t *testing.T, k int, p risk.Problem) risk.Fit {
	t.Helper()
	result, err := (&pca.Estimator{Factors: k}).Fit(t.Context(), p)
	rt.Check(t, err)
	rt.Equal(t, "unconverged", result.Unconverged, false)
	return result
}

func TestAgreesWithAFullDecomposition(t *testing.T) {
	for _, c := range []struct{ periods, assets, k int }{
		{300, 120, 3}, {300, 120, 20}, // the second cuts through the noise, where eigenvalues crowd
		{12, 60, 5}, {12, 60, 11}, {90, 6, 5}, {90, 6, 0},
	} {
		market := rt.Draw(1, c.periods, c.assets, 0, 3)
		want := textbook(rt.Moments(market.Returns, risk.Memory{}), c.k)
		rt.NearMatrix(t, "Ω", fit(t, c.k, market.Problem(t)).Model.Dense(), want, 1e-6)
	}
}

func TestDuplicateAssetsLeaveFewerDirectionsThanItFollows(t *testing.T) {
	market := rt.Market{Returns: rt.Mul(rt.Draw(2, 80, 5, 0, 2).Returns, rt.Normals(3, 5, 30))}
	for _, k := range []int{3, 8} {
		want := textbook(rt.Moments(market.Returns, risk.Memory{}), k)
		rt.NearMatrix(t, "Ω", fit(t, k, market.Problem(t)).Model.Dense(), want, 1e-6)
	}
}

func TestAWarmStartSavesProducts(t *testing.T) {
	market := rt.Draw(4, 300, 120, 0, 3)
	p := market.Problem(t)
	cold := fit(t, 10, p)
	p.Start = fit(t, 10, market.Head(299).Problem(t)).State
	warm := fit(t, 10, p)
	rt.NearMatrix(t, "B", warm.Model.Exposures, cold.Model.Exposures, 1e-5)
	if warm.Iterations >= cold.Iterations {
		t.Errorf("a warm start took %d products, and a cold one %d", warm.Iterations, cold.Iterations)
	}
}
