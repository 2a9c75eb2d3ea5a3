package signals_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/core/simulate"
)

// A formula is a tree, which package hcl reads from text such as std(returns, 20).
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 60})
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
	study := core.Study{Panel: panel, Characteristics: characteristics}
	computed, err := core.Orchestrator{}.Characteristics(context.Background(), study)
	if err != nil {
		log.Fatal(err)
	}
	block := computed.Blocks[0]
	fmt.Println(block.Columns, "of", len(block.Assets[0]), "assets")
	// Output: [volatility] of 50 assets
}
