package qp

import (
	"errors"
	"math/rand/v2"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
)

func TestFeasibleProblemsAreSolved(t *testing.T) {
	for seed := range uint64(2000) {
		p := awkward(rand.New(rand.NewPCG(seed, 1)), 8, false)
		if _, err := Solve(t.Context(), kernel.New(1), p); err != nil && !errors.Is(err, ErrUnbounded) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}
