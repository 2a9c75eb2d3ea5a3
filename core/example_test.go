package core_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
)

// A Go program can compare models on returns that it holds in memory, with no study file and no subprocess.
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 300})
	if err != nil {
		log.Fatal(err)
	}
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	if err != nil {
		log.Fatal(err)
	}
	library, err := session.NewLibrary(builtin.Components()...)
	if err != nil {
		log.Fatal(err)
	}

	comparison, err := core.Orchestrator{Provider: library}.Run(context.Background(), core.Study{
		Panel: panel,
		Models: []core.Model{
			{Name: "no factors", Estimator: session.Choice{Name: "ffa", Options: risk.Options{"factors": 0}}},
			{Name: "five factors", Estimator: session.Choice{Name: "ffa", Options: risk.Options{"factors": 5}}},
		},
		Backtest: &backtest.Schedule{From: market.Dates[250]},
	})
	if err != nil {
		log.Fatal(err)
	}
	best := comparison.Summaries[0]
	fmt.Println(best.Name, "forecast best over", best.Days, "days")
	// Output: five factors forecast best over 50 days
}
