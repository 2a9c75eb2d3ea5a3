package timeseries_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/timeseries"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const periods, assets, halfLife = 220, 7, 80

// textbook regresses one asset on the first two columns of series, net of the third. Its spans are rows of their own.
func textbook(returns, series *mat.Dense, asset int, spans []risk.Cell) (slopes *mat.Dense, variance, tValue float64) {
	cells := slices.Clone(spans)
	for t := range periods {
		cells = append(cells, risk.Cell{Period: t, Asset: asset, Return: returns.At(t, asset), Span: 1})
	}
	var rows, targets, weights []float64
	for _, c := range cells {
		sum := func(j int) float64 { return mat.Sum(series.Slice(c.Period+1-c.Span, c.Period+1, j, j+1)) }
		if y, root := c.Return-sum(2), math.Sqrt(float64(c.Span)); c.Asset == asset && !math.IsNaN(y) {
			rows, targets = append(rows, root, sum(0)/root, sum(1)/root), append(targets, y/root)
			weights = append(weights, math.Pow(0.5, float64(periods-1-c.Period)/halfLife))
		}
	}
	n := len(targets)
	z, y, w := mat.NewDense(n, 3, rows), mat.NewDense(n, 1, targets), mat.NewDiagDense(n, weights)
	regress := rt.Mul(rt.Inverse(rt.Mul(z.T(), w, z)), z.T(), w)
	slopes, annihilator := rt.Mul(regress, y), rt.Plus(rt.Identity(n), -1, rt.Mul(z, regress))
	squares := rt.Mul(y.T(), annihilator.T(), w, annihilator, y).At(0, 0)
	unbiased := squares / mat.Trace(rt.Mul(annihilator.T(), w, annihilator))
	stderr := math.Sqrt(unbiased * rt.Mul(regress, regress.T()).At(0, 0))
	return slopes, squares / floats.Sum(weights), slopes.At(0, 0) / stderr
}

func problem(t *testing.T, market rt.Market, series *mat.Dense, spans ...risk.Cell) risk.Problem {
	t.Helper()
	u := market.Update()
	u.Cells, u.Series = spans, map[string][]float64{}
	for j, name := range []string{"a", "b", "rf"} {
		u.Series[name] = mat.Col(nil, j, series)
	}
	p := risk.Problem{History: &risk.History{}, Memory: risk.Memory{HalfLife: halfLife}}
	rt.Check(t, p.History.Apply(u))
	return p
}

func TestAgreesWithDenseFormulasOverGapsAndSpans(t *testing.T) {
	market, series := rt.Draw(1, periods, assets, 0, 2).WithGaps(1, 0.15), rt.Draw(1, periods, 3, 0, 2).Returns
	market.Fill(1, 0, 60, math.NaN())
	market.Fill(2, 196, 201, math.NaN())
	series.Set(0, 2, math.NaN())
	spans := []risk.Cell{{Period: 200, Asset: 2, Return: 0.08, Span: 5}}
	e, p := &timeseries.Estimator{Factors: []string{"a", "b"}, RiskFree: "rf"}, problem(t, market, series, spans...)
	fit, err := e.Fit(t.Context(), p)
	rt.Check(t, err)
	past, err := e.Explain(t.Context(), p)
	rt.Check(t, err)

	factors := mat.DenseCopyOf(series.Slice(1, periods, 0, 2))
	rt.NearMatrix(t, "X", fit.Model.FactorCovariance, rt.Moments(factors, p.Memory), 1e-12)
	rt.NearMatrix(t, "the factor returns", past.FactorReturns.Slice(1, periods).Dense(), factors, 0)
	for i := range assets {
		slopes, variance, tValue := textbook(market.Returns, series, i, spans)
		rt.NearMatrix(t, "β", fit.Model.Exposures.RowView(i), slopes.Slice(1, 3, 0, 1), 1e-10)
		rt.Near(t, "R over the textbook's", fit.Model.Specific[i]/variance, 1, 1e-10)
		rt.Near(t, "α", past.Alphas[i], slopes.At(0, 0), 1e-13)
		rt.Near(t, "its t value", past.AlphaTs[i], tValue, 1e-9)
	}
}

func TestADependentFactorChangesNothing(t *testing.T) {
	series := rt.Draw(2, periods, 3, 0, 2).Returns
	series.SetCol(1, floats.ScaleTo(make([]float64, periods), 3, mat.Col(nil, 0, series)))
	p := problem(t, rt.Draw(2, periods, assets, 0, 2), series)
	both, err := (&timeseries.Estimator{Factors: []string{"a", "b"}}).Fit(t.Context(), p)
	rt.Check(t, err)
	one, err := (&timeseries.Estimator{Factors: []string{"a"}}).Fit(t.Context(), p)
	rt.Check(t, err)
	rt.NearMatrix(t, "Ω", both.Model.Dense(), one.Model.Dense(), 1e-12)
}

func TestPlanRefusals(t *testing.T) {
	for want, factors := range map[string][]string{
		"name the series": nil, `"a" is named twice`: {"a", "a"}, "at least 5 periods": {"a", "b", "c"},
	} {
		_, err := (&timeseries.Estimator{Factors: factors}).Plan(risk.Shape{Assets: 9, Periods: 4})
		rt.Fails(t, err, want)
	}
}
