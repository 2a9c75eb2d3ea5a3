package factor

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// ofMissing returns the weighted log-density of zero at the missing returns M, given the observed ones.
// With P = Ω⁻¹, they have the precision P_MM, and zero lies P_MM⁻¹·(P·y)_M from their mean.
func (g *Gaussian) ofMissing(a algebra, white kernel.Matrix, missing [][]int, weights []float64) float64 {
	// Only the assets that have a gap need a column of P.
	gappy := slices.Compact(slices.Sorted(slices.Values(slices.Concat(missing...))))
	root := a.matrix(g.size, len(gappy))
	for place, asset := range gappy {
		root.Set(asset, place, 1)
	}
	g.full.whiten(a, root)
	all := gaps{gappy, a.matrix(len(gappy), len(gappy)), a.matrix(len(gappy), white.Cols)}
	a.TMulAdd(all.precision, root, root)
	a.TMulAdd(all.pulls, root, white)
	return all.ofHalves(a, missing, weights, make([]int, g.size))
}

// gaps are the assets that are missing in some of a run of periods, once those missing in all are integrated out.
type gaps struct {
	assets    []int
	precision kernel.Matrix
	pulls     kernel.Matrix // P·y, with a row for each asset and a column for each period
}

// density is ofMissing for the periods from first on that missing describes. Most gaps last long, so it factors
// the assets that are missing throughout once, and leaves the others to each half. counts is room for each asset.
func (g gaps) density(a algebra, missing [][]int, weights []float64, first int, counts []int) (sum float64) {
	throughout, others := g.split(missing, counts)
	defer a.scope()()
	periods := make([]int, len(missing))
	for t := range periods {
		periods[t] = first + t
	}
	rest := gaps{make([]int, len(others)), a.pick(g.precision, others, others), a.pick(g.pulls, others, periods)}
	for i, place := range others {
		rest.assets[i] = g.assets[place]
	}
	if size := len(throughout); size > 0 {
		var own mat.SymDense
		part := a.pick(g.precision, throughout, throughout)
		own.SetRawSymmetric(blas64.Symmetric{N: size, Stride: part.Stride, Data: part.Data, Uplo: blas.Upper})
		root, logDet := newTriangle(a.Engine, &own)
		pulls, squares := a.pick(g.pulls, throughout, periods), a.matrix(1, len(periods))
		root.whiten(a, pulls)
		a.ColumnDots(squares, pulls, pulls)
		for t, weight := range weights {
			sum += weight * loglik(float64(size), -logDet, squares.At(0, t))
		}
		if others != nil {
			links := a.pick(g.precision, throughout, others)
			root.whiten(a, links)
			negated := a.negated(links)
			a.TMulAdd(rest.precision, negated, links)
			a.TMulAdd(rest.pulls, negated, pulls)
		}
	}
	if others != nil {
		sum += rest.ofHalves(a, missing, weights, counts)
	}
	return sum
}

func (g gaps) ofHalves(a algebra, missing [][]int, weights []float64, counts []int) float64 {
	half := len(missing) / 2
	return g.density(a, missing[:half], weights[:half], 0, counts) +
		g.density(a, missing[half:], weights[half:], half, counts)
}

// split returns the places of the assets that are missing in all of the periods, and of those missing in only some.
func (g gaps) split(missing [][]int, counts []int) (throughout, others []int) {
	clear(counts)
	for _, assets := range missing {
		for _, asset := range assets {
			counts[asset]++
		}
	}
	for place, asset := range g.assets {
		switch counts[asset] {
		case 0:
		case len(missing):
			throughout = append(throughout, place)
		default:
			others = append(others, place)
		}
	}
	return throughout, others
}

// pick returns the given rows and columns of m.
func (a algebra) pick(m kernel.Matrix, rows, cols []int) kernel.Matrix {
	picked := a.matrix(len(rows), len(cols))
	for i, row := range rows {
		from, to := m.Row(row), picked.Row(i)
		for j, col := range cols {
			to[j] = from[col]
		}
	}
	return picked
}
