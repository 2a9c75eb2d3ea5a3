package score_test

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/score"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestRollingBiasForgetsAWildReturn(t *testing.T) {
	z := rt.Normals(1, 1, 24).RawRowView(0)
	z[2] = 1e9
	var tallies []score.Tally
	for _, v := range z {
		tallies = append(tallies, score.Tally{Count: 1, Z: v, ZSquares: v * v})
	}
	for _, width := range []int{2, 5, 6, 24} {
		biases := score.RollingBias(tallies, width)
		rt.Equal(t, "the runs", len(biases), len(z)-width+1)
		for first, got := range biases {
			rt.Near(t, "the bias over the deviation", got/stat.StdDev(z[first:first+width], nil), 1, 1e-9)
		}
	}
}
