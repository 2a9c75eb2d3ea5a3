package score

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
)

const (
	// Portfolios is the number in each of the random, long-short and optimised families.
	Portfolios = 10

	// sizeSpread is the deviation of the logarithm of a long-only weight. Even weights would all be the market.
	sizeSpread = 1.5
)

// Draws holds each asset's random numbers, by column. They follow from its name alone, so they are the same for
// every model, whatever the other assets are.
type Draws struct {
	Sizes   [Portfolios][]float64 // log-normal: the long-only weights, before they are scaled
	Signals [Portfolios][]float64 // standard normal: α
}

// Assets returns the number of columns.
func (d *Draws) Assets() int { return len(d.Sizes[0]) }

// Add gives an asset the next column.
func (d *Draws) Add(name string) {
	seed := sha256.Sum256([]byte(name))
	random := rand.New(rand.NewPCG(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:])))
	for p := range Portfolios {
		d.Sizes[p] = append(d.Sizes[p], math.Exp(sizeSpread*random.NormFloat64()))
		d.Signals[p] = append(d.Signals[p], random.NormFloat64())
	}
}
