package ffa_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/estimators/ffa"
)

// An estimator can be called directly, with no study.
func Example() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 300})
	if err != nil {
		log.Fatal(err)
	}
	var history risk.History
	err = history.Apply(risk.Update{Assets: market.Assets, Dates: market.Dates, Returns: kernel.FromGonum(market.Returns)})
	if err != nil {
		log.Fatal(err)
	}

	estimator := ffa.New()
	estimator.Factors = 3
	fit, err := estimator.Fit(context.Background(), risk.Problem{History: &history, Memory: risk.Memory{HalfLife: 100}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fit.Model.Size(), "assets on", fit.Model.Factors)
	// Output: 50 assets on [stat_1 stat_2 stat_3]
}
