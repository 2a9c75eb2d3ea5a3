package score

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// The rows of a basket's weights.
const (
	equalRow      = 0
	randomRows    = equalRow + 1
	longShortRows = randomRows + Portfolios
	basketRows    = longShortRows + Portfolios
)

// basket is the test portfolios that no model has a say in, on one set of assets.
type basket struct {
	columns    []int
	industries []int // by column

	weights kernel.Matrix
	bets    [Portfolios]float64 // wᵀ·w of each long-short row: its exposure to its own signal
	members [][]int             // of each industry that has any, by place among the columns
	byLabel [][]int             // the storage of members
}

// hold makes the basket that of a period's assets and industries, and reports whether it had to change.
func (b *basket) hold(draws *Draws, columns, industries []int) bool {
	sameAssets := slices.Equal(columns, b.columns)
	if sameAssets && slices.Equal(industries, b.industries) {
		return false
	}
	b.columns, b.industries = append(b.columns[:0], columns...), append(b.industries[:0], industries...)
	if !sameAssets {
		b.weigh(draws)
	}
	b.group()
	return true
}

func (b *basket) weigh(draws *Draws) {
	size := float64(len(b.columns))
	reshape(&b.weights, basketRows, len(b.columns))
	floats.AddConst(1/size, b.weights.Row(equalRow))
	for p := range Portfolios {
		long, neutral := b.weights.Row(randomRows+p), b.weights.Row(longShortRows+p)
		sizes, signals := draws.Sizes[p], draws.Signals[p]
		for i, column := range b.columns {
			long[i], neutral[i] = sizes[column], signals[column]
		}
		floats.Scale(1/floats.Sum(long), long)
		floats.AddConst(-floats.Sum(neutral)/size, neutral)
		if gross := floats.Norm(neutral, 1); gross > 0 {
			floats.Scale(2/gross, neutral)
		}
		b.bets[p] = floats.Dot(neutral, neutral)
	}
}

func (b *basket) group() {
	for label := range b.byLabel {
		b.byLabel[label] = b.byLabel[label][:0]
	}
	for place, column := range b.columns {
		if label := b.industries[column]; label >= 0 {
			for label >= len(b.byLabel) {
				b.byLabel = append(b.byLabel, nil)
			}
			b.byLabel[label] = append(b.byLabel[label], place)
		}
	}
	b.members = b.members[:0]
	for _, members := range b.byLabel {
		if len(members) > 0 {
			b.members = append(b.members, members)
		}
	}
}

// reshape makes m a zero matrix of the given shape, in the storage that it has if that is enough.
func reshape(m *kernel.Matrix, rows, cols int) {
	stride := kernel.StrideFor(cols)
	if rows*stride > cap(m.Data) {
		*m = kernel.NewMatrix(rows, cols)
		return
	}
	*m = kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: m.Data[:rows*stride]}
	clear(m.Data)
}
