package data

// Bits is a table of periods × assets of true and false. Its zero value is false everywhere.
type Bits struct {
	assets int
	words  []uint64
}

// NewBits returns a table that is false everywhere, and can be set.
func NewBits(periods, assets int) Bits {
	return Bits{assets: assets, words: make([]uint64, (periods*assets+63)/64)}
}

// At reports whether a cell is set.
func (b Bits) At(period, asset int) bool {
	i := uint(period*b.assets + asset)
	return b.words != nil && b.words[i/64]>>(i%64)&1 == 1
}

// Set makes a cell true. The table must come from NewBits.
func (b Bits) Set(period, asset int) {
	i := uint(period*b.assets + asset)
	b.words[i/64] |= 1 << (i % 64)
}

// negated flips every cell, in place.
func (b Bits) negated() Bits {
	for i := range b.words {
		b.words[i] = ^b.words[i]
	}
	return b
}
