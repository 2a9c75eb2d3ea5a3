package screen_test

import (
	"fmt"
	"log"
	"math"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/simulate"
)

// A price that is wrong for a day shows as a jump that is undone.
func ExampleSurvey() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 30, Periods: 100})
	if err != nil {
		log.Fatal(err)
	}
	market.Returns.Set(98, 0, math.Log(2))
	market.Returns.Set(99, 0, math.Log(0.5))
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range screen.Survey(panel) {
		fmt.Println(change.Kind, change.Asset, data.FormatDate(change.From), change.Detail)
	}
	// Output:
	// bad_print A01 2024-12-30 a jump that was undone on 2024-12-31
	// bad_print A01 2024-12-31 undoes an earlier jump
}
