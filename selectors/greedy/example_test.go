package greedy_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/selectors/greedy"
)

// A selector sees only scores, so it can be tried without an estimator.
func Example() {
	step := risk.Step{
		Candidates: []risk.Candidate{{Name: "size", Columns: []string{"size"}}, {Name: "value", Columns: []string{"value"}}},
		InSample:   func(context.Context, []risk.Set) ([]float64, error) { return []float64{10, 12}, nil },
	}
	selection, err := greedy.New().Select(context.Background(), step)
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range selection.Proposals {
		fmt.Println(set.Candidates)
	}
	// Output:
	// [1]
	// [0 1]
}
