package factor_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func eachMethod(t *testing.T, test func(*testing.T, factor.Solver)) {
	for _, method := range []string{factor.MethodAccelerated, factor.MethodEM} {
		solver := factor.NewSolver()
		solver.Method = method
		t.Run(method, func(t *testing.T) { test(t, solver) })
	}
}

func fit(t *testing.T, solver factor.Solver, p risk.Problem, statistical int) risk.Fit {
	t.Helper()
	result, err := solver.Fit(t.Context(), p, statistical)
	rt.Check(t, err)
	return result
}

func TestLikelihoodNeverFallsAndIsThatOfTheModel(t *testing.T) {
	eachMethod(t, func(t *testing.T, solver factor.Solver) {
		for seed, counts := range [][2]int{{0, 1}, {0, 3}, {0, 7}, {3, 0}, {3, 2}, {1, 6}} {
			market := rt.Draw(uint64(seed), 60, 19, counts[0], 3)
			p, s, last := market.Problem(t), rt.Moments(market.Returns, risk.Memory{}), math.Inf(-1)
			for solver.MaxIterations = 1; solver.MaxIterations <= 30; solver.MaxIterations++ {
				got := fit(t, solver, p, counts[1])
				what := fmt.Sprintf("ℓ of %v factors after %d iterations", counts, solver.MaxIterations)
				if got.Loglik < last {
					t.Errorf("%s fell from %v to %v", what, last, got.Loglik)
				}
				rt.Near(t, what, got.Loglik, rt.Loglik(got.Model.Dense(), s), 1e-8)
				last = got.Loglik
			}
		}
	})
}

// textbookStep returns Ω after one EM step from a model with f ≥ 1 fundamental factors and some statistical ones.
func textbookStep(t *testing.T, model *risk.Model, f int, s mat.Matrix) mat.Matrix {
	m, k := model.Exposures.Dims()
	var cholesky mat.Cholesky
	if !cholesky.Factorize(model.FactorCovariance) {
		t.Fatal("the factor covariance is singular")
	}
	var root mat.TriDense
	cholesky.LTo(&root)
	c, c1 := rt.Mul(model.Exposures, &root), model.Exposures.Slice(0, m, 0, f)
	b := rt.Mul(c.T(), rt.Inverse(model.Dense()))
	d := rt.Mul(s, b.T())
	g := rt.Plus(rt.Identity(k), 1, rt.Mul(b, rt.Plus(d, -1, c)))
	d1, d2 := d.Slice(0, m, 0, f), d.Slice(0, m, f, k)
	g11, g12, g22Inverse := g.Slice(0, f, 0, f), g.Slice(0, f, f, k), rt.Inverse(g.Slice(f, k, f, k))

	gain, weighted := rt.Mul(g22Inverse, g12.T()), rt.Mul(c1.T(), rt.Inverse(mat.NewDiagDense(m, model.Specific)))
	a := rt.Mul(rt.Inverse(rt.Mul(weighted, c1)), weighted, rt.Plus(d1, -1, rt.Mul(d2, gain)),
		rt.Inverse(rt.Plus(g11, -1, rt.Mul(g12, gain))))
	c.Augment(rt.Mul(c1, a), rt.Mul(rt.Plus(d2, -1, rt.Mul(c1, a, g12)), g22Inverse))
	r := rt.Diagonal(rt.Plus(rt.Plus(s, -2, rt.Mul(c, d.T())), 1, rt.Mul(c, g, c.T())))
	return rt.Plus(rt.Mul(c, c.T()), 1, r)
}

func TestPlainSolverTakesTheTextbookStep(t *testing.T) {
	market, solver := rt.Draw(1, 80, 17, 3, 2), factor.NewSolver()
	p, s := market.Problem(t), rt.Moments(market.Returns, risk.Memory{})
	solver.Method, solver.Tolerance = factor.MethodEM, 0
	for steps := 1; steps <= 4; steps++ {
		solver.MaxIterations = steps
		want := textbookStep(t, fit(t, solver, p, 2).Model, 3, s)
		solver.MaxIterations++
		rt.NearMatrix(t, fmt.Sprint("Ω after step ", steps), fit(t, solver, p, 2).Model.Dense(), want, 1e-9)
	}
}

func TestAcceleratedSolverEndsAtAFixedPointOfEM(t *testing.T) {
	market, solver := rt.Draw(2, 150, 25, 3, 2), factor.NewSolver()
	solver.Tolerance = 1e-12
	model := fit(t, solver, market.Problem(t), 2).Model
	next := textbookStep(t, model, 3, rt.Moments(market.Returns, risk.Memory{}))
	rt.NearMatrix(t, "Ω after one more step", next, model.Dense(), 1e-6)
}

func TestWarmStartSavesIterationsAndCanBeTurnedOff(t *testing.T) {
	market, solver := rt.Draw(3, 200, 30, 2, 3), factor.NewSolver()
	solver.Tolerance = 1e-10
	p := market.Problem(t)
	cold := fit(t, solver, p, 3)
	p.Start = fit(t, solver, market.Head(199).Problem(t), 3).State
	warm := fit(t, solver, p, 3)
	rt.Near(t, "the warm fit's ℓ", warm.Loglik, cold.Loglik, 1e-6)
	if warm.Iterations >= cold.Iterations {
		t.Errorf("the warm fit took %d iterations, and the cold one %d", warm.Iterations, cold.Iterations)
	}
	solver.WarmStart = false
	rt.Equal(t, "the fit that ignores its start", fit(t, solver, p, 3), cold)
}

func TestAnyEarlierModelServesAsAStart(t *testing.T) {
	market, solver := rt.Draw(4, 300, 30, 3, 2), factor.NewSolver()
	p, other := market.Problem(t), market.Problem(t)
	cold := fit(t, solver, p, 2)
	other.Set = risk.NewSet(1)
	for name, start := range map[string]risk.State{
		"another set":   fit(t, solver, other, 4).State,
		"fewer factors": fit(t, solver, other, 0).State,
		"fewer assets":  fit(t, solver, rt.Draw(5, 50, 20, 3, 2).Problem(t), 2).State,
	} {
		p.Start = start
		rt.Near(t, "ℓ from "+name, fit(t, solver, p, 2).Loglik, cold.Loglik, 1e-3)
	}
	p.Start = cold.State[:len(cold.State)-8]
	_, err := solver.Fit(t.Context(), p, 2)
	rt.Fails(t, err, "damaged")
}

func TestIterationLimitIsReported(t *testing.T) {
	p, solver := rt.Draw(6, 80, 20, 0, 3).Problem(t), factor.NewSolver()
	rt.Equal(t, "unconverged by default", fit(t, solver, p, 3).Unconverged, false)
	solver.MaxIterations = 2
	got := fit(t, solver, p, 3)
	rt.Equal(t, "unconverged and iterations", []any{got.Unconverged, got.Iterations}, []any{true, 2})
}

func TestCancellingStopsAFit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := factor.NewSolver().Fit(ctx, rt.Draw(6, 80, 20, 0, 3).Problem(t), 3); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
