package kernel

// The most rows that a tile takes. The narrow limits fill AVX2's registers and the wide ones AVX-512's.
const (
	narrowOuterRows, wideOuterRows = 6, 14
	narrowDotRows, wideDotRows     = 3, 6
	dotCols                        = 4
)

// outerRows returns how many of the remaining rows the next outer tile takes.
func (isa ISA) outerRows(remaining int) int {
	if isa == AVX512 {
		return evenShare(remaining, wideOuterRows)
	}
	// Tiles of 3, 5 and 6 rows have the ten or more accumulators that hide the latency of a multiply-add,
	// so 13 rows go as 5 + 5 + 3.
	switch remaining {
	case 7:
		return 4
	case 8, 10, 13:
		return 5
	default:
		return min(remaining, narrowOuterRows)
	}
}

// outerStrips returns how many strips keep the outer tile busy on a product with the given number of rows.
func (isa ISA) outerStrips(rows int) int {
	if isa == AVX512 && rows <= 6 {
		return 4
	}
	return 2
}

// loadBound reports whether a product with so few rows waits on its loads, so that prefetching only adds to them.
func (isa ISA) loadBound(rows int) bool { return rows <= 2 || isa.outerStrips(rows) == 4 }

// dotRows returns how many of the remaining rows the next dot tile takes.
func (isa ISA) dotRows(remaining int) int {
	if isa == AVX512 {
		return evenShare(remaining, wideDotRows)
	}
	return evenShare(remaining, narrowDotRows)
}

// evenShare returns the largest part when n is cut as evenly as possible into the fewest parts of at most limit.
func evenShare(n, limit int) int {
	if n <= limit {
		return n
	}
	return ceilDiv(n, ceilDiv(n, limit))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// outerTile is a sum of outer products, over a few rows and any number of strips:
//
//	dst[r, s, 0:8] = keep·dst[r, s, 0:8] + Σ x[r, s, d]·y[d, s, 0:8]
//
// Each element is one chain of multiply-adds in the order of d, so splitting the depth changes no bit.
// The other fields are strides, in elements. The assembly reads this struct by its field names.
type outerTile struct {
	rows, strips, depth int
	keep                float64 // if 0, dst is not read

	dst              []float64
	dstRow, dstStrip int

	x                    []float64
	xRow, xDepth, xStrip int // xStrip must be 0 unless rows > 3

	y              []float64
	yDepth, yStrip int

	// A hint, in bytes: step d prefetches at ahead + d·aheadStep from the start of its strip of y.
	// An ahead of 0 asks for none.
	ahead, aheadStep int
}

// dotTile is a block of dot products over length elements, a multiple of 8:
//
//	dst[r, c] += a[r]·b[c]
type dotTile struct {
	rows, length int

	dst    []float64
	dstRow int

	a    []float64
	aRow int

	b [dotCols][]float64

	ahead int // a hint, in bytes: prefetch at this distance from the elements of b[0]
}

func (isa ISA) outer(t *outerTile) {
	if isa == Portable {
		outerPortable(t)
	} else {
		outerVector(isa, t)
	}
}

func (isa ISA) dot(t *dotTile) {
	if isa == Portable {
		dotPortable(t)
	} else {
		dotVector(isa, t)
	}
}

// hadamard sets dst[i] = a[i]·b[i] + c[i], or a[i]·b[i] if c is nil. len(dst) is a multiple of 8.
func (isa ISA) hadamard(dst, a, b, c []float64) {
	if isa == Portable {
		hadamardPortable(dst, a, b, c)
	} else {
		hadamardVector(isa, dst, a, b, c)
	}
}
