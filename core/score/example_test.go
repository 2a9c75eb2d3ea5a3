package score_test

import (
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/score"
)

// Two assets that were forecast to move by 1% and 2% each move twice as far.
func ExampleScorer() {
	engine := kernel.New(1)
	forecast, err := factor.NewGaussian(engine, &risk.Model{Specific: []float64{0.01 * 0.01, 0.02 * 0.02}})
	if err != nil {
		log.Fatal(err)
	}
	var draws score.Draws
	draws.Add("A")
	draws.Add("B")
	result := score.NewScorer(engine, &draws).Score(forecast, score.Outcome{
		Columns: []int{0, 1}, Returns: []float64{0.02, -0.04}, Industries: []int{-1, -1},
	})
	fmt.Printf("mean z²: %.1f, minimum-variance return: %.3f\n",
		result.Tallies[score.Assets].MeanZSquare(), result.MinVarReturn)
	// Output: mean z²: 4.0, minimum-variance return: 0.008
}
