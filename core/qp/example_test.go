package qp_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// The portfolio of least variance among three independent assets, with at most half in any.
func ExampleSolve() {
	solution, err := qp.Solve(context.Background(), kernel.New(1), qp.Problem{
		Risk:   &risk.Model{Specific: []float64{0.01, 0.04, 0.16}},
		Upper:  []float64{0.5, 0.5, 0.5},
		Limits: []qp.Limit{{Name: "the budget", Coefficients: []float64{1, 1, 1}, Lower: 1, Upper: 1}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", solution.Weights)
	// Output: [0.50 0.40 0.10]
}
