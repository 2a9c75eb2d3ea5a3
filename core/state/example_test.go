package state_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/core/state"
	"hyfa.dev/hyfa/estimators/ffa"
)

// A program stores the state of one update, and goes on from it in the next.
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 40, Periods: 100})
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
	study := core.Study{Panel: panel, Models: []core.Model{{Estimator: session.Choice{Name: "ffa"}}}}
	var last *state.State
	for _, date := range market.Dates[98:] {
		updated, err := core.Orchestrator{Provider: library}.Update(context.Background(), study,
			core.Update{Date: date, From: last})
		if err != nil {
			log.Fatal(err)
		}
		var file bytes.Buffer
		if err := updated.State.Write(&file); err != nil {
			log.Fatal(err)
		}
		if last, err = state.Parse(file.Bytes()); err != nil {
			log.Fatal(err)
		}
		fmt.Println(data.FormatDate(last.Date()), "carried on by", updated.Walked)
	}
	// Output:
	// 2024-12-30 carried on by 0
	// 2024-12-31 carried on by 1
}
