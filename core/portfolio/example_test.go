package portfolio_test

import (
	"fmt"
	"log"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/screen"
)

// Weights drift with prices, and a trade's cost comes out of the next period's return.
func ExampleAccount() {
	monday := time.Date(2025, 1, 6, 0, 0, 0, 0, time.UTC)
	dates, returns := []time.Time{monday, monday.AddDate(0, 0, 1)}, mat.NewDense(2, 2, []float64{0.01, 0.02, 0.1, -0.1})
	panel, err := data.NewPanel(dates, []string{"up", "down"}, returns)
	if err != nil {
		log.Fatal(err)
	}
	panel.Kind = data.Simple
	account := portfolio.NewMarket(panel, screen.Run(panel, len(dates))).Open(portfolio.Holdings{}, 0.001)
	account.Rebalance(1, portfolio.Hold([]int{0, 1}, []float64{0.5, 0.5}))
	account.Hold(1)
	fmt.Printf("%.2f %.3f\n", account.Held().Weights, account.Ledger().Net)
	// Output: [0.55 0.45] [-0.001]
}
