package portfolio

import (
	"iter"
	"math"
	"slices"
)

// Holdings are shares of a portfolio's value. What they leave of 1 is cash, which earns nothing.
type Holdings struct {
	Assets  []int // the market's, ascending
	Weights []float64
}

// Add appends a weight unless it is zero. Assets must come in ascending order.
func (h *Holdings) Add(asset int, weight float64) {
	if weight != 0 {
		h.Assets, h.Weights = append(h.Assets, asset), append(h.Weights, weight)
	}
}

// Of returns an asset's weight.
func (h Holdings) Of(asset int) float64 {
	if i, held := slices.BinarySearch(h.Assets, asset); held {
		return h.Weights[i]
	}
	return 0
}

// Clone returns a copy that shares nothing with h.
func (h Holdings) Clone() Holdings { return Holdings{slices.Clone(h.Assets), slices.Clone(h.Weights)} }

// Pair is an asset's weight in two portfolios.
type Pair struct {
	Asset    int
	From, To float64
}

// Beside yields, in order, each asset of either portfolio, with its weight in h and in another.
func (h Holdings) Beside(to Holdings) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for i, j := 0, 0; i < len(h.Assets) || j < len(to.Assets); {
			p := Pair{Asset: math.MaxInt}
			if i < len(h.Assets) {
				p.Asset = h.Assets[i]
			}
			if j < len(to.Assets) && to.Assets[j] <= p.Asset {
				p.Asset, p.To = to.Assets[j], to.Weights[j]
				j++
			}
			if i < len(h.Assets) && h.Assets[i] == p.Asset {
				p.From = h.Weights[i]
				i++
			}
			if !yield(p) {
				return
			}
		}
	}
}

// On returns the weight of each of the given assets, which must ascend.
func (h Holdings) On(assets []int) []float64 {
	weights := make([]float64, len(assets))
	for i, asset := range h.Assets {
		if place, found := slices.BinarySearch(assets, asset); found {
			weights[place] = h.Weights[i]
		}
	}
	return weights
}

// Hold returns the holdings with the given weights, without those that are zero. The assets must ascend.
func Hold(assets []int, weights []float64) (h Holdings) {
	for i, asset := range assets {
		h.Add(asset, weights[i])
	}
	return h
}
