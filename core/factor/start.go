package factor

import (
	"math"
	"math/rand/v2"

	"hyfa.dev/hyfa/core/kernel"
)

var Spare, Sweeps = 5, 3

// startCold sets the surface to the leading components of the correlations that the exposures leave unexplained.
// The likelihood has local maxima, and random starts find them.
func (f *surface) startCold() {
	variances := f.moments.Diagonal
	f.specific.Copy(variances)
	if f.s == 0 {
		return
	}
	invert(f.precision, variances)
	room := min(variances.Cols-(f.k-f.s), f.moments.rows.Rows)
	block := f.sketch(min(f.s+Spare, room))
	weighted := f.matrix(block.Rows, block.Cols)
	for range Sweeps {
		residual := f.residual(block)
		f.ScaleColumns(weighted, residual, f.precision)
		f.Mul(weighted, f.looseWhitener(f.gram(residual, weighted)), residual)
		f.ScaleColumns(weighted, weighted, f.precision)
		f.moments.Mul(block, weighted)
	}
	// These loadings reproduce S on the subspace.
	f.keepLeading(f.mul(f.looseWhitener(f.gram(weighted, block)), block))

	statistical := f.z.Slice(0, f.s)
	f.ColumnDots(f.specific, statistical, statistical)
	const leastShare = 0.1
	for i, variance := range variances.Row(0) {
		f.specific.Data[i] = atLeast(variance-f.specific.Data[i], leastShare*variance)
	}
}

// sketch returns random blends of the latest returns. Being made of the data, and random only over time,
// it follows any reordering or rescaling of the assets.
func (f *surface) sketch(size int) kernel.Matrix {
	rows, weights := f.moments.rows, f.moments.weights.Row(0)
	first := max(0, rows.Rows-8*size-64)
	blend := f.matrix(size, rows.Rows-first)
	random := rand.New(rand.NewPCG(1, 1))
	for t, weight := range weights[first:] {
		root := math.Sqrt(weight)
		for i := range size {
			blend.Set(i, t, root*(random.Float64()-0.5))
		}
	}
	return f.mul(blend, rows.Slice(first, rows.Rows))
}

// startWarm sets the surface to an earlier model, and reports whether that could serve.
func (f *surface) startWarm(earlier warmStart, sameSet bool) bool {
	if earlier.specific.Cols != f.z.Cols || earlier.loadings.Rows < f.s {
		return false
	}
	for i, variance := range f.moments.Diagonal.Row(0) {
		f.specific.Data[i] = atLeast(earlier.specific.Data[i], FloorShare*variance)
	}
	if sameSet && earlier.statistical == f.s {
		f.z.Copy(earlier.loadings.Slice(0, f.s))
		return true
	}
	invert(f.precision, f.specific)
	const faint = 1e-3 // of the specific variance: too weak a factor to point anywhere
	return f.keepLeading(earlier.loadings) > faint
}

// keepLeading sets C₂ to the s blends of the given factors that the exposures explain least,
// and returns the unexplained variance of the last.
func (f *surface) keepLeading(loadings kernel.Matrix) float64 {
	if f.s == 0 {
		return math.Inf(1)
	}
	residual := f.residual(loadings)
	values, vectors := f.eigen(f.gram(residual, f.scaled(residual, f.precision)))
	f.Mul(f.z.Slice(0, f.s), vectors.Slice(0, f.s), loadings)
	return values[f.s-1]
}

// residual returns what is left of each row of x after its regression on the exposures, weighted by f.precision.
func (f *surface) residual(x kernel.Matrix) kernel.Matrix {
	if f.k == f.s {
		return x
	}
	basis := f.z.Slice(f.s, f.k)
	basis = f.mul(f.looseWhitener(f.gram(basis, f.scaled(basis, f.precision))), basis)
	slopes, residual := f.matrix(x.Rows, basis.Rows), f.corner(x, 0, 0)
	f.MulT(slopes, x, f.scaled(basis, f.precision))
	scale(slopes.Data, -1)
	f.MulAdd(residual, slopes, basis)
	return residual
}
