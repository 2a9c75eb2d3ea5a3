package linear_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func hardPanels() map[string]panel {
	return map[string]panel{
		"plain": draw(1, 14, 40, 19, nil), "collinear": draw(2, 4, 90, 10, collinear),
		"alike": draw(3, 3, 100, 8, alike), "wide": draw(4, 2, 6, 20, nil),
	}
}

// centred returns the window's rows and returns, less their means.
func centred(p panel) (*mat.Dense, *mat.VecDense) {
	x, y := risk.Stack(p.window())
	for j := range x.Cols {
		column := mat.Col(nil, j, x.Dense())
		floats.AddConst(-stat.Mean(column, nil), column)
		x.Dense().SetCol(j, column)
	}
	floats.AddConst(-stat.Mean(y, nil), y)
	return x.Dense(), mat.NewVecDense(len(y), y)
}

func TestLeastSquaresIsThePseudoInverse(t *testing.T) {
	for name, p := range hardPanels() {
		x, y := centred(p)
		var svd mat.SVD
		var want mat.VecDense
		svd.Factorize(x, mat.SVDThin)
		svd.SolveVecTo(&want, y, svd.Rank(1e-10))
		for _, m := range []model{
			{Name: "ols"}, {"ridge", risk.Options{"alpha": 1e-12}}, {"lasso", risk.Options{"alpha": 0}},
		} {
			w, _ := coefficients(t, m.train(t, p), p.present().Cols)
			nearAll(t, fmt.Sprint(name, m), w, want.RawVector().Data, 1e-8)
		}
	}
}

func TestLeastSquaresIgnoresUnits(t *testing.T) {
	plain := draw(1, 3, 50, 4, nil)
	raw := draw(1, 3, 50, 4, func(row []float64, _ int) { row[0], row[1], row[2] = 1e10*row[0], 1e-6*row[1], row[2]+1e6 })
	for _, m := range []model{{Name: "ols"}, {Name: "combination"}, {Name: "pls"}} {
		want := forecast(t, m.train(t, plain), plain.present())
		nearAll(t, m.Name, forecast(t, m.train(t, raw), raw.present()), want, 1e-9)
	}
}

func TestAllComponentsAreLeastSquares(t *testing.T) {
	for name, p := range hardPanels() {
		x, _ := risk.Stack(p.window())
		got := forecast(t, model{"pls", risk.Options{"components": 1000}}.train(t, p), x)
		nearAll(t, name, got, forecast(t, model{Name: "ols"}.train(t, p), x), 1e-8)
	}
}

func TestElasticNetMeetsTheConditionsOfAMinimum(t *testing.T) {
	for name, p := range hardPanels() {
		x, y := centred(p)
		for _, alpha := range []float64{1e-8, 1e-5, 1e-3} {
			for _, ratio := range []float64{0, 0.3, 1} {
				what := fmt.Sprint(name, " ", alpha, " ", ratio)
				trained := model{"elastic_net", risk.Options{"alpha": alpha, "l1_ratio": ratio}}.train(t, p)
				rt.Equal(t, what+": the warnings", trained.Warnings, nil)
				w, _ := coefficients(t, trained, p.present().Cols)
				cross := rt.Mul(x.T(), rt.Plus(y, -1, rt.Mul(x, mat.NewVecDense(len(w), w))))
				for j, v := range w {
					push := cross.At(j, 0)/float64(y.Len()) - alpha*(1-ratio)*v
					if v == 0 {
						rt.Near(t, what, push, 0, alpha*ratio+1e-10)
					} else {
						rt.Near(t, what, push, math.Copysign(alpha*ratio, v), 1e-10)
					}
				}
			}
		}
	}
}

// At the minimum, w / c is the sum of the rows outside the tube, each with its sign, and a share of each on its wall.
func TestSVRMeetsTheConditionsOfAMinimum(t *testing.T) {
	panels := hardPanels()
	panels["long"] = draw(5, 3, 1500, 9, collinear)
	for name, p := range panels {
		x, y := risk.Stack(p.window())
		for _, c := range []float64{1e-4, 0.01, 10} {
			for _, epsilon := range []float64{0, 0.02} {
				what := fmt.Sprint(name, " ", c, " ", epsilon)
				trained := model{"svr", risk.Options{"c": c, "epsilon": epsilon}}.train(t, p)
				rt.Equal(t, what+": the warnings", trained.Warnings, nil)
				w, b := coefficients(t, trained, x.Cols)
				rest := append(slices.Clone(w), b)
				floats.Scale(1/c, rest)
				var wall, signs []float64
				for i, fit := range forecast(t, trained, x) {
					row, sign := append(x.Row(i), 1), math.Copysign(1, y[i]-fit)
					if excess := math.Abs(y[i]-fit) - epsilon; excess > 1e-7 {
						floats.AddScaled(rest, -sign, row)
					} else if excess > -1e-12 {
						wall, signs = append(wall, row...), append(signs, sign)
					}
				}
				if left := mat.NewVecDense(len(rest), rest); len(signs) > 0 {
					var shares mat.VecDense
					rows := mat.NewDense(len(signs), len(rest), wall).T()
					rt.Check(t, shares.SolveVec(rows, left))
					left.CopyVec(rt.Plus(left, -1, rt.Mul(rows, &shares)).ColView(0))
					for k, sign := range signs {
						rt.Near(t, what+": a share", sign*shares.AtVec(k), 0.5, 0.5+1e-4)
					}
				}
				rt.Near(t, what+": what is left", floats.Norm(rest, 2), 0, 1e-4)
			}
		}
	}
}

// With one more feature the minimum can only fall, whatever its units.
func TestSVRTakesAFeatureInLargeUnits(t *testing.T) {
	const c, epsilon = 0.1, 0.3
	loss := func(seed uint64, unit float64) float64 {
		p := draw(seed, 3, 200, 6, func(row []float64, _ int) { row[2] = unit * math.Exp(row[2]) })
		trained := model{"svr", risk.Options{"c": c, "epsilon": epsilon}}.train(t, p)
		x, y := risk.Stack(p.window())
		w, b := coefficients(t, trained, x.Cols)
		sum := (floats.Dot(w, w) + b*b) / 2
		for i, fit := range forecast(t, trained, x) {
			sum += c * max(0, math.Abs(y[i]-fit)-epsilon)
		}
		return sum
	}
	for seed := range uint64(20) {
		rt.Near(t, "the rise in the loss", max(0, loss(seed, 1e10)-loss(seed, 0)), 0, 1e-7)
	}
}
