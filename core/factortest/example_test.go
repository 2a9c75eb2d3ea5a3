package factortest_test

import (
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/factortest"
)

// A factor that is significant by itself may not be among the fifty that were tried.
func ExampleAdjust() {
	ic := factortest.Mean([]float64{0.05, -0.01, 0.08, 0.02, math.NaN(), 0.06, 0.03, -0.02, 0.04, 0.07, 0.01, 0.03})
	factortest.Adjust([]*factortest.Estimate{&ic}, 50)
	fmt.Printf("%.3f over %d periods: %v, %v\n", ic.Mean, ic.Periods, ic.P < 0.05, ic.Holm < 0.05)
	// Output: 0.033 over 11 periods: true, false
}
