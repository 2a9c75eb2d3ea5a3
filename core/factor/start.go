package factor

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	// spare is the number of extra directions that a cold start follows. Where factors of nearly equal strength
	// straddle the cut, they decide which to keep; without them the climb would begin beside a saddle point.
	spare  = 10
	sweeps = 3
)

// startCold sets the frame to the leading components of the correlations that the exposures leave unexplained,
// by subspace iteration with R refined on the way. The likelihood has local maxima, and random starts find them.
func (f *frame) startCold() {
	f.specific.Copy(f.moments.Diagonal)
	if f.s == 0 {
		return
	}
	defer f.scope()()
	room := min(f.z.Cols-(f.k-f.s), f.moments.rows.Rows)
	block := f.sketch(min(f.s+spare, room))
	weighted, loadings := f.matrix(block.Rows, block.Cols), f.matrix(block.Rows, block.Cols)
	free := f.scope()
	for range sweeps {
		free()
		invert(f.precision, f.specific)
		residual := f.residual(block)
		f.ScaleColumns(weighted, residual, f.precision)
		f.Mul(loadings, f.looseWhitener(f.gram(residual, weighted)), weighted)
		f.moments.Mul(block, loadings)

		// These loadings reproduce S on the subspace.
		f.Mul(loadings, f.looseWhitener(f.gram(loadings, block)), block)
		f.keepLeading(loadings)
		f.leaveRest()
	}
}

// leaveRest sets R to the variance that C₂ does not explain.
func (f *frame) leaveRest() {
	variances, statistical := f.moments.Diagonal, f.z.Slice(0, f.s)
	if gaps := f.moments.gaps; gaps != nil { // the zeros in an asset's gaps have shrunk its loadings
		stretch := f.matrix(1, variances.Cols)
		invert(stretch, gaps.coverage)
		f.ScaleColumns(statistical, statistical, stretch)
	}
	f.ColumnDots(f.specific, statistical, statistical)
	const leastShare = 0.1
	for i, variance := range variances.Row(0) {
		f.specific.Data[i] = atLeast(variance-f.specific.Data[i], leastShare*variance)
	}
}

// sketch returns random blends of the latest returns. Being made of the data, and random only over time,
// it follows any reordering or rescaling of the assets.
func (f *frame) sketch(size int) kernel.Matrix {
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

// startWarm sets the frame to an earlier model, and reports whether that could serve.
func (f *frame) startWarm(earlier warmStart, sameSet bool) bool {
	earlier, known := f.align(earlier, f.moments.covered())
	if 2*known < f.z.Cols || earlier.loadings.Rows < f.s {
		return false
	}
	for i, variance := range f.moments.Diagonal.Row(0) {
		f.specific.Data[i] = atLeast(cmp.Or(earlier.specific.Data[i], variance), FloorShare*variance)
	}
	invert(f.precision, f.specific)
	if !sameSet || earlier.statistical != f.s {
		const faint = 1e-3 // of the specific variance: too weak a factor to point anywhere
		return f.keepLeading(earlier.loadings) > faint
	}
	f.z.Copy(earlier.loadings.Slice(0, f.s))
	if f.moments.gaps != nil {
		slopes := f.slopes(earlier.loadings.Slice(f.s, earlier.loadings.Rows))
		f.guess = f.mul(f.transpose(slopes), slopes)
	}
	return true
}

// align returns an earlier model on the given assets, with zeros for those that are new, and how many are not.
func (a algebra) align(w warmStart, assets []int) (warmStart, int) {
	if slices.Equal(w.assets, assets) {
		return w, len(assets)
	}
	loadings, specific, known := a.matrix(w.loadings.Rows, len(assets)), a.matrix(1, len(assets)), 0
	for i, asset := range assets {
		if place, found := slices.BinarySearch(w.assets, asset); found {
			known++
			specific.Data[i] = w.specific.Data[place]
			for j := range loadings.Rows {
				loadings.Set(j, i, w.loadings.At(j, place))
			}
		}
	}
	w.assets, w.loadings, w.specific = assets, loadings, specific
	return w, known
}

// keepLeading sets C₂ to the s blends of the given factors that the exposures explain least,
// and returns the unexplained variance of the last.
func (f *frame) keepLeading(loadings kernel.Matrix) float64 {
	if f.s == 0 {
		return math.Inf(1)
	}
	residual := f.residual(loadings)
	values, vectors := f.eigen(f.gram(residual, f.scaled(residual, f.precision)))
	f.Mul(f.z.Slice(0, f.s), vectors.Slice(0, f.s), loadings)
	return values[f.s-1]
}

// residual returns what is left of each row of x after its regression on the exposures.
func (f *frame) residual(x kernel.Matrix) kernel.Matrix {
	if f.k == f.s {
		return x
	}
	residual := f.corner(x, 0, 0)
	f.MulAdd(residual, f.negated(f.slopes(x)), f.z.Slice(f.s, f.k))
	return residual
}

// slopes regresses each row of x on U, weighted by f.precision.
func (f *frame) slopes(x kernel.Matrix) kernel.Matrix {
	basis := f.z.Slice(f.s, f.k)
	weighted, cross := f.scaled(basis, f.precision), f.matrix(x.Rows, basis.Rows)
	f.MulT(cross, x, weighted)
	root := f.looseWhitener(f.gram(basis, weighted))
	return f.mul(f.mul(cross, f.transpose(root)), root)
}
