package risktest

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
)

// WithGaps returns a copy of the market that lacks a share of its returns, at random.
func (m Market) WithGaps(seed uint64, share float64) Market {
	random, returns := rand.New(rand.NewPCG(seed, 99)), mat.DenseCopyOf(m.Returns)
	returns.Apply(func(_, _ int, y float64) float64 {
		if random.Float64() < share {
			return math.NaN()
		}
		return y
	}, returns)
	return Market{Returns: returns, Exposures: m.Exposures}
}

// Fill sets an asset's returns in the periods first, …, end−1.
func (m Market) Fill(asset, first, end int, value float64) {
	for t := first; t < end; t++ {
		m.Returns.Set(t, asset, value)
	}
}

// Observed returns which of the given assets have a return in a period, by their place in that list, and the returns.
func Observed(returns *mat.Dense, period int, assets []int) (places []int, values []float64) {
	for place, asset := range assets {
		if y := returns.At(period, asset); !math.IsNaN(y) {
			places, values = append(places, place), append(values, y)
		}
	}
	return places, values
}

// ObservedScore returns the log-likelihood of the returns that a period has of a model's assets.
func ObservedScore(model *risk.Model, returns *mat.Dense, period int) float64 {
	places, values := Observed(returns, period, model.Covered())
	if places == nil {
		return 0
	}
	var omega mat.SymDense
	omega.SubsetSym(model.Dense(), places)
	return Score(&omega, mat.NewVecDense(len(values), values))
}

// ObservedLoglik returns the mean of ObservedScore over all periods, weighted by a half-life.
func ObservedLoglik(model *risk.Model, returns *mat.Dense, halfLife float64) float64 {
	periods, _ := returns.Dims()
	sum, total := 0.0, 0.0
	for t := range periods {
		weight := math.Pow(0.5, float64(periods-1-t)/halfLife)
		sum, total = sum+weight*ObservedScore(model, returns, t), total+weight
	}
	return sum / total
}
