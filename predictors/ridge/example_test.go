package ridge_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/ridge"
)

// Every predictor can be trained and asked directly. Here the penalty equals the feature's sum of squares, and so
// halves its slope.
func Example() {
	section := risk.CrossSection{
		Assets: []int{0, 1, 2}, Values: kernel.FromGonum(mat.NewDense(3, 1, []float64{-1, 0, 1})),
		Returns: []float64{-0.01, 0.01, 0.03},
	}
	predictor, ctx := ridge.New(), context.Background()
	predictor.Alpha = new(2.0)
	trained, err := predictor.Train(ctx, risk.Training{Features: []string{"value"}, Window: []risk.CrossSection{section}})
	if err != nil {
		log.Fatal(err)
	}
	section.Values.Set(0, 0, 2)
	forecasts, err := trained.Forecaster.Forecast(ctx, risk.Query{Present: section})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", forecasts)
	// Output: [0.03 0.01 0.02]
}
