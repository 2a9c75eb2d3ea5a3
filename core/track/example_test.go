package track_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/track"
)

// An index of two among ten assets is found from its returns alone.
func ExampleSolve() {
	random := rand.New(rand.NewPCG(1, 2))
	p := track.Problem{Returns: kernel.NewMatrix(100, 10), Names: 2}
	for t := range p.Returns.Rows {
		returns := p.Returns.Row(t)
		for i := range returns {
			returns[i] = 0.01 * random.NormFloat64()
		}
		p.Index = append(p.Index, 0.7*returns[1]+0.3*returns[4])
	}
	solution, err := track.Solve(context.Background(), kernel.New(1), track.Model, p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", solution.Weights)
	// Output: [0.0 0.7 0.0 0.0 0.3 0.0 0.0 0.0 0.0 0.0]
}
