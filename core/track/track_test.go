package track_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/track"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// mixed returns a market whose index is a constant mix of its first assets.
func mixed(seed uint64, periods, assets int, weights ...float64) track.Problem {
	returns := kernel.FromGonum(rt.Draw(seed, periods, assets, 0, 2).Returns)
	index := make([]float64, periods)
	for t := range index {
		index[t] = floats.Dot(returns.Row(t)[:len(weights)], weights)
	}
	return track.Problem{Returns: returns, Index: index}
}

func TestAnExactMixIsFoundWithoutDust(t *testing.T) {
	for _, names := range []int{2, 4} {
		p := mixed(1, 200, 5, 0.5, 0.5)
		p.Names = names
		s, err := track.Solve(t.Context(), kernel.New(1), track.Model, p)
		rt.Check(t, err)
		rt.Near(t, "A", s.Weights[0], 0.5, 1e-9)
		rt.Near(t, "B", s.Weights[1], 0.5, 1e-9)
		rt.Equal(t, "the rest", s.Weights[2:], []float64{0, 0, 0})
	}
}

func TestImpossibleBoundsAreRefusedWithTheArithmetic(t *testing.T) {
	rt.Fails(t, track.Problem{Names: 2, MaxWeight: 0.4}.Check(), "2 names × 0.4 = 0.8", "at least 3")
	rt.Fails(t, track.Problem{Names: 7, MinWeight: 0.15}.Check(), "7 names × 0.15 = 1.05", "at most 6")
	rt.Check(t, track.Problem{Names: 10, MinWeight: 0.1, MaxWeight: 0.1}.Check())
}
