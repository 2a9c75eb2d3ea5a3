package factor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const (
	// An asset is established, and takes part in a fit, if its returns weigh as much as the latest establishedPeriods,
	// or as establishedShare of the median asset's. Others would overfit their loadings, and are left to Extend.
	establishedPeriods = 250
	establishedShare   = 0.4

	// The periods are cut into stretches that threads can take separately. The cuts fix the order of sums,
	// so they depend on the number of periods alone.
	stretchPeriods = 96
	mostStretches  = 32
)

// ragged is some assets' returns with their gaps made ready for the E-step.
type ragged struct {
	assets    []int         // the History's columns
	rows      kernel.Matrix // n×m, with zero for missing
	coverage  kernel.Matrix // 1×m: the weight of each asset's returns, out of 1
	squares   kernel.Matrix // 1×m: their weighted sum of squares
	stretches []stretch
	spans     map[int][]observation // by the History's column

	room []float64 // behind rows
}

// stretch is a run of periods, described by the changes in which assets are missing.
type stretch struct {
	first, end int
	assets     []int // those with a gap here, by their column in the ragged rows
	changes    []change
}

// change is an asset going missing or coming back. A stretch starts and ends with none missing.
type change struct {
	period int32
	asset  int32 // its place in the stretch's assets
	back   bool
}

// complete reports whether nothing is missing after all.
func (r *ragged) complete() bool {
	return !slices.ContainsFunc(r.stretches, func(s stretch) bool { return len(s.changes) > 0 })
}

// establishedOf returns the problem's established assets, shared among the fits of one date.
func establishedOf(p risk.Problem) *ragged {
	type key struct{ risk.Memory }
	return p.History.Derive(key{p.Memory}, func(previous any) any {
		r, _ := previous.(*ragged)
		rows, weights := p.History.Weighted(p.Memory)
		coverage, squares := tally(p.Engine, rows, weights)
		assets := established(p.History.Members(), coverage.Row(0), squares.Row(0), weights)
		r = r.refill(p.Engine, rows, assets, coverage, squares)
		r.spans = spansByAsset(p.History, rows.Rows)
		return r
	}).(*ragged)
}

// raggedOf returns the given assets' returns, in the latest rows that the weights are for.
func raggedOf(p risk.Problem, assets []int, weights []float64) *ragged {
	rows := p.History.Returns()
	rows = rows.Slice(rows.Rows-len(weights), rows.Rows)
	coverage, squares := tally(p.Engine, rows, weights)
	if len(assets) == rows.Cols && !p.History.HasGaps(p.Engine, risk.Memory{Window: rows.Rows}) { // nothing to copy
		return &ragged{assets: assets, rows: rows, coverage: coverage, squares: squares, stretches: stretchesOf(rows.Rows)}
	}
	return (*ragged)(nil).refill(p.Engine, rows, assets, coverage, squares)
}

// tally returns the weight of each column's returns, and their weighted sum of squares.
func tally(e *kernel.Engine, rows kernel.Matrix, weights []float64) (coverage, squares kernel.Matrix) {
	const width = 512
	coverage, squares = kernel.NewMatrix(1, rows.Cols), kernel.NewMatrix(1, rows.Cols)
	e.Parallel(scalarCost*rows.Rows*rows.Cols, (rows.Cols+width-1)/width, func(task int) {
		from, to := task*width, min((task+1)*width, rows.Cols)
		covered, sums := coverage.Data[from:to], squares.Data[from:to]
		for t, weight := range weights {
			for i, y := range rows.Row(t)[from:to] {
				if !math.IsNaN(y) {
					covered[i] += weight
					sums[i] += weight * y * y
				}
			}
		}
	})
	return coverage, squares
}

// scalarCost is the work of a step of a plain loop, in the kernel's multiply-adds.
const scalarCost = 16

func established(universe []int, coverage, squares, weights []float64) []int {
	var moving []int
	var shares []float64
	for _, asset := range universe {
		if squares[asset] > leastVariance*coverage[asset] {
			moving, shares = append(moving, asset), append(shares, coverage[asset])
		}
	}
	if len(moving) == 0 {
		return nil
	}
	slices.Sort(shares)
	enough := min(floats.Sum(weights[max(0, len(weights)-establishedPeriods):]), establishedShare*shares[len(shares)/2])
	return slices.DeleteFunc(moving, func(asset int) bool { return coverage[asset] < enough })
}

// refill returns the given columns of rows, in the memory of r if that is not nil.
func (r *ragged) refill(e *kernel.Engine, rows kernel.Matrix, assets []int, coverage, squares kernel.Matrix) *ragged {
	n, m := rows.Rows, len(assets)
	next := &ragged{assets: assets, coverage: kernel.NewMatrix(1, m), squares: kernel.NewMatrix(1, m)}
	next.coverage.Gather(coverage, assets)
	next.squares.Gather(squares, assets)
	stride := kernel.StrideFor(m)
	switch {
	case r == nil:
		next.room = kernel.NewMatrix(n, m).Data
	case len(r.room) < n*stride:
		next.room = kernel.NewMatrix(n+n/4, m).Data
	default:
		next.room = r.room
	}
	next.rows = kernel.Matrix{Rows: n, Cols: m, Stride: stride, Data: next.room[:n*stride]}
	next.stretches = stretchesOf(n)
	e.Parallel(scalarCost*n*m, len(next.stretches), func(i int) {
		next.stretches[i] = next.fill(rows, next.stretches[i].first, next.stretches[i].end)
	})
	return next
}

// stretchesOf cuts n periods into stretches with no gaps.
func stretchesOf(n int) []stretch {
	stretches := make([]stretch, min((n+stretchPeriods-1)/stretchPeriods, mostStretches))
	for i := range stretches {
		stretches[i] = stretch{first: i * n / len(stretches), end: (i + 1) * n / len(stretches)}
	}
	return stretches
}

// fill copies a stretch of rows, and notes its gaps.
func (r *ragged) fill(rows kernel.Matrix, first, end int) stretch {
	s := stretch{first: first, end: end}
	missing, places := make([]bool, len(r.assets)), make([]int32, len(r.assets)) // places count from 1
	for t := first; t < end; t++ {
		from, to := rows.Row(t), r.rows.Row(t)
		clear(r.rows.Data[t*r.rows.Stride:][len(to):r.rows.Stride])
		for i, asset := range r.assets {
			y := from[asset]
			gap := math.IsNaN(y)
			if gap {
				y = 0
			}
			to[i] = y
			if gap == missing[i] {
				continue
			}
			if places[i] == 0 {
				s.assets = append(s.assets, i)
				places[i] = int32(len(s.assets))
			}
			missing[i], s.changes = gap, append(s.changes, change{int32(t), places[i] - 1, !gap})
		}
	}
	for place, i := range s.assets {
		if missing[i] {
			s.changes = append(s.changes, change{int32(end), int32(place), true})
		}
	}
	return s
}
