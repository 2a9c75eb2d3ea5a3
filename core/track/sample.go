package track

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// tiny stands in for a zero that would be divided by.
const tiny = 1e-30

// lapse is the number of periods without a return after which an asset counts as gone.
const lapse = 20

// usable returns the periods in which the index has a return.
func (p Problem) usable() []int {
	var periods []int
	for t, index := range p.Index {
		if !math.IsNaN(index) {
			periods = append(periods, t)
		}
	}
	return periods
}

// alive reports for each asset whether it has lately had a return other than zero, in a usable period.
func (p Problem) alive() []bool {
	alive, periods := make([]bool, p.Returns.Cols), p.usable()
	for _, t := range periods[max(0, len(periods)-lapse):] {
		for i, y := range p.Returns.Row(t) {
			alive[i] = alive[i] || math.Abs(y) > 0
		}
	}
	return alive
}

// known returns a return, or its stand-in if it is missing.
func known(y, standIn float64) float64 {
	if math.IsNaN(y) {
		return standIn
	}
	return y
}

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

// quantile returns the value that has the given share of the others below it.
func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)))]
}

// upTo returns 0, …, n−1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// ranked returns the places of the scores, from the highest down. Ties keep their order.
func ranked(scores []float64) []int {
	order := upTo(len(scores))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	return order
}

// pick returns the values at the given places. If there are no values, it returns zeros.
func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for a, i := range places {
		if len(values) > 0 {
			picked[a] = values[i]
		}
	}
	return picked
}

// padded returns the names, with others from the front of the reserve until there are enough.
func padded(names, reserve []int, enough int) []int {
	for _, j := range reserve {
		if len(names) < enough && !slices.Contains(names, j) {
			names = append(names, j)
		}
	}
	return names
}

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

// decaying returns the weights of n periods under a half-life, oldest first. They sum to 1.
func decaying(n int, halfLife float64) []float64 {
	weights := make([]float64, n)
	for t := range weights {
		weights[t] = math.Exp2(float64(t+1-n) / halfLife)
	}
	floats.Scale(1/sum(weights), weights)
	return weights
}

func pickRows(m kernel.Matrix, rows []int) kernel.Matrix {
	picked := kernel.NewMatrix(len(rows), m.Cols)
	for a, i := range rows {
		copy(picked.Row(a), m.Row(i))
	}
	return picked
}
