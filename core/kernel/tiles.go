package kernel

// Limits of the tiles, set by AVX2's sixteen registers.
const (
	outerRows = 6
	dotRows   = 3
	dotCols   = 4
)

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
	xRow, xDepth, xStrip int // xStrip must be 0 unless rows > 3: shorter tiles take two strips at once

	y              []float64
	yDepth, yStrip int

	// A hint, in bytes: step d prefetches at ahead + d·aheadStep from the start of its strip of y.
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
		outerVector(t)
	}
}

func (isa ISA) dot(t *dotTile) {
	if isa == Portable {
		dotPortable(t)
	} else {
		dotVector(t)
	}
}

// hadamard sets dst[i] = a[i]·b[i] + c[i], or a[i]·b[i] if c is nil. len(dst) is a multiple of 8.
func (isa ISA) hadamard(dst, a, b, c []float64) {
	if isa == Portable {
		hadamardPortable(dst, a, b, c)
	} else {
		hadamardVector(dst, a, b, c)
	}
}
