// Command plugin serves an estimator from outside hyfa: each asset has its own volatility, and all pairs share one
// correlation. It works from the rows of returns and answers in factor form, so it never builds an m×m matrix.
package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

type constant struct {
	Correlation *float64 `option:"correlation" min:"0" max:"0.99" help:"of every pair; by default, their mean"`
}

func (*constant) Info() risk.Info {
	return risk.Info{Name: "constant", Help: "One correlation for every pair of assets."}
}

func (e *constant) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	rows, weights := p.History.Weighted(p.Memory)
	variances, volatilities := make([]float64, rows.Cols), make([]float64, rows.Cols)
	for i := range variances {
		for t, weight := range weights {
			variances[i] += weight * rows.At(t, i) * rows.At(t, i)
		}
		volatilities[i] = math.Sqrt(variances[i])
	}
	correlation := min(max(meanCorrelation(rows.Dense(), weights, volatilities), 0), 0.99)
	if e.Correlation != nil {
		correlation = *e.Correlation
	}
	for i := range variances {
		variances[i] *= 1 - correlation
	}
	return risk.Fit{Model: &risk.Model{
		Factors:          []string{"common"},
		Exposures:        mat.NewDense(rows.Cols, 1, volatilities),
		FactorCovariance: mat.NewSymDense(1, []float64{correlation}),
		Specific:         variances,
	}}, ctx.Err()
}

// meanCorrelation uses that the sum of all m² correlations is the variance of the sum of the standardised returns.
func meanCorrelation(rows *mat.Dense, weights, volatilities []float64) float64 {
	total, m := 0.0, float64(len(volatilities))
	for t, weight := range weights {
		sum := 0.0
		for i, y := range rows.RawRowView(t) {
			sum += y / volatilities[i]
		}
		total += weight * sum * sum
	}
	return (total - m) / max(m*(m-1), 1)
}

func main() { plugins.Serve(&constant{}) }
