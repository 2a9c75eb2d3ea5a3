package crowding_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/crowding"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/core/simulate"
)

// Without valuations or three years of returns, the composite rests on the other indicators.
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 400})
	if err != nil {
		log.Fatal(err)
	}
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	if err != nil {
		log.Fatal(err)
	}
	characteristics := []signals.Block{{Name: "own", Formulas: []signals.Formula{{
		Name: "volatility", Expr: signals.Expr{Op: "std", Args: []signals.Expr{{Name: "returns"}, {Number: 20}}},
	}}}}
	results, err := core.Orchestrator{}.Run(context.Background(), core.Study{
		Panel: panel, Characteristics: characteristics,
		Jobs: []core.Job{core.Crowding{Name: "calm", Factor: []string{"-volatility"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	today := results.Jobs[0].Outcome.(*core.CrowdingMeasured).Today
	for i, weight := range today.Weights {
		if !math.IsNaN(weight) {
			fmt.Println(crowding.Names[i])
		}
	}
	// Output:
	// pairwise_correlation
	// volatility_to_market
	// volatility_to_short
}
