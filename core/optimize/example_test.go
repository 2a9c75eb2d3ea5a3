package optimize_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/optimize"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
)

// A halted holding keeps its weight, and the others share the rest.
func ExampleMandate_Solve() {
	mandate := optimize.Mandate{MaxWeight: new(0.6)}
	choice, err := mandate.Solve(context.Background(), kernel.New(1), optimize.Situation{
		Risk:     &risk.Model{Specific: []float64{0.01, 0.04, 0.04}},
		Names:    []string{"calm", "wild", "halted"},
		Statuses: []portfolio.Status{portfolio.Eligible, portfolio.Eligible, portfolio.Halted},
		Held:     []float64{0.4, 0.4, 0.2},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", choice.Weights)
	// Output: [0.60 0.20 0.20]
}
