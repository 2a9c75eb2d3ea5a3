package rank_test

import (
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/rank"
)

// Only the assets that have both values are ranked.
func ExampleSpearman() {
	var exposures, returns rank.Order
	exposures.Sort([]float64{1, 2, 3, 4, math.NaN()})
	returns.Sort([]float64{-0.02, 0.01, 0, 0.3, 0.05})
	fmt.Println(rank.Spearman(&exposures, &returns))
	// Output: 0.8 4
}
