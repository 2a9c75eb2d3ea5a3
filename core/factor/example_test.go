package factor_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/simulate"
)

func ExampleSolver_Fit() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 300})
	if err != nil {
		log.Fatal(err)
	}
	var history risk.History
	err = history.Apply(risk.Update{Assets: market.Assets, Dates: market.Dates, Returns: kernel.FromGonum(market.Returns)})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := factor.NewSolver().Fit(context.Background(), risk.Problem{History: &history}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fit.Model.Factors, "converged:", !fit.Unconverged)
	// Output: [stat_1 stat_2] converged: true
}

// The minimum-variance portfolio is Ω⁻¹·1, scaled to a sum of 1.
func ExampleGaussian_Solve() {
	gaussian, err := factor.NewGaussian(kernel.New(1), &risk.Model{Specific: []float64{1, 4}})
	if err != nil {
		log.Fatal(err)
	}
	weights := gaussian.Solve([]float64{1, 1})
	floats.Scale(1/floats.Sum(weights), weights)
	fmt.Printf("%.1f\n", weights)
	// Output: [0.8 0.2]
}
