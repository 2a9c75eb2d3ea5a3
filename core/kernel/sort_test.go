package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
)

func TestSorterAgreesWithComparisons(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	all := []float64{0, math.Copysign(0, -1), 1e300, -1e300, 1e-300, -1e-300, math.MaxFloat64, math.Inf(-1)}
	for range 7000 {
		all = append(all, random.NormFloat64(), 1+random.Float64()*1e-12, float64(random.IntN(3)))
	}
	var sorter kernel.Sorter
	for _, n := range []int{0, 50, len(all), 300, 5000} {
		values := append([]float64{math.NaN()}, all[:n]...)
		order, sorted := sorter.Sort(values)
		want := slices.Sorted(slices.Values(all[:n]))
		inOrder := slices.EqualFunc(order, want, func(i int32, v float64) bool { return values[i] == v })
		if !inOrder || !slices.Equal(sorted, want) {
			t.Errorf("%d values are not in ascending order", n)
		}
	}
}
