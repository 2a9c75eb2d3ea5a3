package simulate

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"
)

const (
	lateListings = 0.15 // as a share of the assets
	delistings   = 0.1
	haltsPerDay  = 0.002
	longestHalt  = 30
)

// quotes are a market's closing prices, from its opening on, with NaN where an asset does not trade.
type quotes struct {
	dates       []time.Time
	prices      *mat.Dense
	first, last []int // each asset's rows
}

func (m *Market) quotes() *quotes {
	q := &quotes{
		dates: append([]time.Time{m.opening()}, m.Dates...), prices: mat.NewDense(len(m.Dates)+1, len(m.Assets), nil),
	}
	for i := range m.Assets {
		q.first, q.last = append(q.first, 0), append(q.last, len(m.Dates))
		q.prices.Set(0, i, openingPrice)
	}
	for t := range m.Dates {
		for i, logReturn := range m.Returns.RawRowView(t) {
			q.prices.Set(t+1, i, q.prices.At(t, i)*math.Exp(logReturn))
		}
	}
	return q
}

// withGaps returns the quotes without those before a listing, after a delisting and in halts.
func (q *quotes) withGaps(random *rand.Rand) *quotes {
	rows, assets := q.prices.Dims()
	gappy := &quotes{q.dates, mat.DenseCopyOf(q.prices), make([]int, assets), make([]int, assets)}
	for i := range assets {
		first, last := 0, rows-1
		if chance := random.Float64(); chance < lateListings {
			first = random.IntN(rows * 3 / 4)
		} else if chance > 1-delistings {
			last -= random.IntN(rows * 3 / 4)
		}
		gappy.first[i], gappy.last[i] = first, last
		for t, halted := 0, 0; t < rows; t, halted = t+1, halted-1 {
			if t > first+1 && random.Float64() < haltsPerDay {
				halted = 1 + random.IntN(longestHalt)
			}
			if t < first || t > last || halted > 0 {
				gappy.prices.Set(t, i, math.NaN())
			}
		}
	}
	return gappy
}

// status is 1 for trading, 0 in a halt, and NaN for an asset that is not listed.
func (q *quotes) status(t, asset int) float64 {
	switch {
	case t < q.first[asset] || t > q.last[asset]:
		return math.NaN()
	case math.IsNaN(q.prices.At(t, asset)):
		return 0
	}
	return 1
}
