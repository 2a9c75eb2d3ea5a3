package attribution_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/estimators/ffa"
)

// The orchestrator walks a model through the holdings' past, and hands each fit to this package.
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 40, Periods: 120})
	if err != nil {
		log.Fatal(err)
	}
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	if err != nil {
		log.Fatal(err)
	}
	library, err := session.NewLibrary(ffa.New())
	if err != nil {
		log.Fatal(err)
	}
	bought := data.Snapshot{Date: market.Dates[99], Assets: market.Assets[:2], Values: []float64{0.6, 0.4}}
	study := core.Study{Panel: panel, Models: []core.Model{{Estimator: session.Choice{Name: "ffa"}}}}
	result, err := core.Orchestrator{Provider: library}.Attribute(context.Background(), study, "", attribution.Request{
		Holdings: attribution.Record{PositionFile: &data.PositionFile{Snapshots: []data.Snapshot{bought}}},
		To:       market.Dates[119],
	})
	if err != nil {
		log.Fatal(err)
	}
	parts := result.Portfolio.Last()
	fmt.Printf("the parts of %d days add up to %.0f%% of their return\n",
		len(result.Dates), 100*(floats.Sum(parts.Factors)+parts.Specific)/parts.Return)
	// Output: the parts of 20 days add up to 100% of their return
}
