package backtest

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// holdings is a portfolio's weights by column.
type holdings struct{ weights, spare []float64 }

// trade moves to new weights, and returns half the sum of the changes. The first purchase is no turnover.
func (h *holdings) trade(columns []int, weights []float64) (turnover float64) {
	size := max(len(h.weights), columns[len(columns)-1]+1)
	next := slices.Grow(h.spare[:0], size)[:size]
	clear(next)
	for i, column := range columns {
		next[column] = weights[i]
	}
	if h.weights != nil {
		h.weights = append(h.weights, make([]float64, size-len(h.weights))...)
		turnover = floats.Distance(next, h.weights, 1) / 2
	}
	h.weights, h.spare = next, h.weights
	return turnover
}
