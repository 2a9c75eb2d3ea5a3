package assess_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// A model usually comes from [saved.Open], and holdings from [data.ReadWeights].
func ExampleAssess() {
	model := &saved.Model{Names: []string{"A", "B"}, PeriodsPerYear: 1, Model: &risk.Model{
		Factors: []string{"market"}, Exposures: mat.NewDense(2, 1, []float64{1, 1}),
		FactorCovariance: mat.NewSymDense(1, []float64{0.04}), Specific: []float64{0.045, 0.045},
	}}
	holdings := &data.PositionFile{Snapshots: []data.Snapshot{{Assets: model.Names, Values: []float64{0.5, 0.5}}}}
	a, err := assess.Assess(model, assess.Request{Holdings: holdings})
	if err != nil {
		log.Fatal(err)
	}
	p := a.Portfolio
	fmt.Printf("volatility %.2f = market %.2f + specific %.2f\n", p.Volatility, p.ByFactor[0], p.Specific)
	// Output: volatility 0.25 = market 0.16 + specific 0.09
}
