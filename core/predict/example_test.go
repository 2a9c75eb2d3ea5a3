package predict_test

import (
	"fmt"

	"hyfa.dev/hyfa/core/predict"
)

// Where earlier forecasts came half true, an optimiser should expect half of the differences.
func ExampleForecast_Expected() {
	forecast := predict.Forecast{Returns: []float64{0.05, 0.01, -0.03}, Scale: 0.5}
	fmt.Printf("%.2f\n", forecast.Expected())
	// Output: [0.03 0.01 -0.01]
}
