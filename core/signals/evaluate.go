package signals

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"hyfa.dev/hyfa/core/kernel"
)

// Neighbours share cache lines, so one worker takes them together, and stores their results together.
const assetsPerTask, pointsPerTask = 16, 16

// evaluator runs a graph.
type evaluator struct {
	Data
	removals [][]removal // by asset, in the order in which they became known
}

// removal is a return that screening takes as missing, from the close of the period known.
type removal struct{ period, known int }

func newEvaluator(d Data) *evaluator {
	e := &evaluator{Data: d, removals: make([][]removal, len(d.Panel.Assets))}
	for _, a := range d.Tape.Amendments {
		if math.IsNaN(a.Return) {
			e.removals[a.Asset] = append(e.removals[a.Asset], removal{a.Period, a.Known})
		}
	}
	return e
}

// worker holds one goroutine's columns, and the room that operations work in.
type worker struct {
	from, to int // the assets of its task
	asset    int
	removals []removal   // the asset's, as far as they are known
	columns  [][]float64 // by the nodes' ids
	tiles    []tile      // likewise
	args     [][]float64
	results  []kernel.Matrix // of a task, by output: assets × points

	sample                    sample
	points                    []int32
	moments                   moments
	scratch, ones, newerParts []float64
	factors                   [][]float64
}

func (w *worker) run(n *node, dst []float64) {
	w.args = w.args[:0]
	for _, arg := range n.args {
		w.args = append(w.args, w.column(arg))
	}
	n.run(w, dst, w.args)
}

func (w *worker) column(n *node) []float64 {
	if n.perAsset {
		return w.columns[n.id]
	}
	return n.common
}

// tile is the columns that a task reads of a matrix of points × assets, as rows.
type tile struct {
	kernel.Matrix
	to int
}

// readColumn copies the asset's column of the matrix that a node reads. Fetching the task's together visits each row
// of it once.
func (w *worker) readColumn(dst []float64, n *node, byPoint kernel.Matrix) {
	t := &w.tiles[n.id]
	if t.to == 0 {
		t.Matrix = kernel.NewMatrix(assetsPerTask, byPoint.Rows)
	}
	if t.to != w.to {
		t.to, t.Rows = w.to, w.to-w.from
		t.Transpose(someColumns(byPoint, w.from, w.to))
	}
	copy(dst, t.Row(w.asset-w.from))
}

func someColumns(m kernel.Matrix, from, to int) kernel.Matrix {
	m.Cols, m.Data = to-from, m.Data[min(from, len(m.Data)):]
	return m
}

func (n *node) newColumn() []float64 { return make([]float64, n.width*len(n.grid.periods)) }

// needed returns the outputs and all that they read, with arguments first. With deep, it goes on into the arguments
// of functions across assets.
func needed(outputs []*node, deep bool) (nodes []*node) {
	seen := map[*node]bool{}
	var visit func([]*node)
	visit = func(some []*node) {
		for _, n := range some {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
				if visit(n.args); deep && n.across != nil {
					visit(n.across.args)
				}
			}
		}
	}
	visit(outputs)
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	return nodes
}

// store receives each output's rows for some assets from the first on. It is called from several goroutines.
type store func(first int, outputs []kernel.Matrix)

// evaluate stores the outputs, after one pass over the assets for each depth of functions across them.
func (e *evaluator) evaluate(ctx context.Context, outputs []*node, keep store) error {
	stages := map[int][]*node{}
	for _, n := range needed(outputs, true) {
		if n.across != nil {
			stages[n.stage] = append(stages[n.stage], n)
		}
	}
	for stage := 1; stages[stage] != nil && ctx.Err() == nil; stage++ {
		var args []*node
		values := map[*node]kernel.Matrix{}
		for _, n := range stages[stage] {
			for _, arg := range n.across.args {
				if !slices.Contains(args, arg) {
					args, values[arg] = append(args, arg), kernel.NewMatrix(len(arg.grid.periods), len(e.Panel.Assets))
				}
			}
		}
		e.pass(ctx, args, func(first int, outputs []kernel.Matrix) {
			for i, arg := range args {
				someColumns(values[arg], first, first+outputs[i].Rows).Transpose(outputs[i])
			}
		})
		for _, n := range stages[stage] {
			e.cross(ctx, n, values)
		}
	}
	if ctx.Err() == nil {
		e.pass(ctx, outputs, keep)
	}
	return context.Cause(ctx)
}

// pass takes every asset through the nodes that the outputs need.
func (e *evaluator) pass(ctx context.Context, outputs []*node, keep store) {
	var program []*node
	ids := 0
	for _, n := range needed(outputs, false) {
		if ids = n.id + 1; n.perAsset {
			program = append(program, n)
		} else if n.common == nil {
			n.common = n.newColumn()
			new(worker).run(n, n.common)
		}
	}
	e.parallel(ctx, len(e.Panel.Assets), assetsPerTask, func() func(from, to int) {
		w := &worker{columns: make([][]float64, ids), tiles: make([]tile, ids)}
		for _, n := range program {
			w.columns[n.id] = n.newColumn()
		}
		for _, n := range outputs {
			w.results = append(w.results, kernel.NewMatrix(assetsPerTask, len(n.grid.periods)))
		}
		return func(from, to int) {
			w.from, w.to = from, to
			for w.asset = from; w.asset < to; w.asset++ {
				w.removals = e.removals[w.asset]
				for _, n := range program {
					w.run(n, w.columns[n.id])
				}
				for i, n := range outputs {
					w.results[i].Rows = to - from
					copy(w.results[i].Row(w.asset-from), w.column(n))
				}
				w.forget(program, outputs)
			}
			keep(from, w.results)
		}
	})
}

// forget mends the periods in which a return was still taken as real, and was removed only later. It takes back the
// removals from the last to the first, and computes those periods again as they stood.
func (w *worker) forget(program, outputs []*node) {
	for len(w.removals) > 0 {
		earliest, known := w.takeBack()
		within := func(n *node) (from, to int) {
			return sort.SearchInts(n.grid.periods, earliest), sort.SearchInts(n.grid.periods, known)
		}
		if earliest == known || !slices.ContainsFunc(outputs, func(n *node) bool {
			from, to := within(n)
			return n.screened && from < to
		}) {
			continue
		}
		for _, n := range program {
			if n.screened {
				w.run(n, w.columns[n.id])
			}
		}
		for i, n := range outputs {
			from, to := within(n)
			copy(w.results[i].Row(w.asset - w.from)[from:to], w.column(n)[from:to])
		}
	}
}

// takeBack drops the removals that became known last. It returns the earliest of their periods, and when that was.
func (w *worker) takeBack() (earliest, known int) {
	last := len(w.removals) - 1
	known = w.removals[last].known
	for earliest = known; last >= 0 && w.removals[last].known == known; last-- {
		earliest = min(earliest, w.removals[last].period)
	}
	w.removals = w.removals[:last+1]
	return earliest, known
}

// parallel shares out a count, a task's size at a time, among goroutines. Each first calls start for its own way to
// do a task.
func (e *evaluator) parallel(ctx context.Context, count, size int, start func() func(from, to int)) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(max(e.Workers, 1), (count+size-1)/size) {
		group.Go(func() {
			for do := start(); ctx.Err() == nil; {
				from := int(taken.Add(int64(size))) - size
				if from >= count {
					return
				}
				do(from, min(from+size, count))
			}
		})
	}
	group.Wait()
}
