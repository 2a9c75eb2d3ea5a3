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
	"hyfa.dev/hyfa/core/portfolio"
)

// Neighbouring assets share the cache lines of a row, so one worker takes them together.
const assetsPerTask = 32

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

// sink receives an asset's values of a node at the points from, …, to−1 of its grid.
type sink struct {
	*node
	store func(asset int, values []float64, from, to int)
}

// worker holds one goroutine's columns, and the room that operations work in.
type worker struct {
	asset    int
	removals []removal   // the asset's, as far as they are known
	columns  [][]float64 // by the nodes' ids
	args     [][]float64

	sample        sample
	moments       moments
	scratch, ones []float64
	pair          [2]float64
	factors       [][]float64
	partial       [][lanes]float64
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

func (n *node) newColumn() []float64 { return make([]float64, n.width*len(n.grid.periods)) }

// needed returns the sinks' nodes and all that they read, with arguments first. With deep, it goes on into the
// arguments of functions across assets.
func needed(sinks []sink, deep bool) (nodes []*node) {
	seen := map[*node]bool{}
	var visit func(...*node)
	visit = func(some ...*node) {
		for _, n := range some {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
				if visit(n.args...); deep && n.across != nil {
					visit(n.across.args...)
				}
			}
		}
	}
	for _, s := range sinks {
		visit(s.node)
	}
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	return nodes
}

// evaluate fills the sinks, after one pass over the assets for each depth of functions across them.
func (e *evaluator) evaluate(ctx context.Context, outputs []sink) error {
	stages := map[int][]*node{}
	for _, n := range needed(outputs, true) {
		if n.across != nil {
			stages[n.stage] = append(stages[n.stage], n)
		}
	}
	for stage := 1; stages[stage] != nil && ctx.Err() == nil; stage++ {
		var sinks []sink
		for _, n := range stages[stage] {
			for _, arg := range n.across.args {
				values := kernel.NewMatrix(len(n.grid.periods), len(e.Panel.Assets))
				n.across.values = append(n.across.values, values)
				sinks = append(sinks, sink{arg, func(asset int, column []float64, from, to int) {
					for point := from; point < to; point++ {
						values.Data[point*values.Stride+asset] = column[point]
					}
				}})
			}
		}
		e.pass(ctx, sinks)
		for _, n := range stages[stage] {
			e.cross(ctx, n)
		}
	}
	if ctx.Err() == nil {
		e.pass(ctx, outputs)
	}
	return context.Cause(ctx)
}

// pass takes every asset through the nodes that the sinks need.
func (e *evaluator) pass(ctx context.Context, sinks []sink) {
	var program []*node
	ids := 0
	for _, n := range needed(sinks, false) {
		if ids = n.id + 1; n.perAsset {
			program = append(program, n)
		} else if n.common == nil {
			n.common = n.newColumn()
			new(worker).run(n, n.common)
		}
	}
	assets := len(e.Panel.Assets)
	e.parallel(ctx, (assets+assetsPerTask-1)/assetsPerTask, func() func(int) {
		w := &worker{columns: make([][]float64, ids)}
		for _, n := range program {
			w.columns[n.id] = n.newColumn()
		}
		return func(task int) {
			for w.asset = task * assetsPerTask; w.asset < min((task+1)*assetsPerTask, assets); w.asset++ {
				w.removals = e.removals[w.asset]
				for _, n := range program {
					w.run(n, w.columns[n.id])
				}
				for _, s := range sinks {
					s.store(w.asset, w.column(s.node), 0, len(s.grid.periods))
				}
				w.forget(program, sinks)
			}
		}
	})
}

// forget mends the periods in which a return was still taken as real, and was removed only later. It takes back the
// removals from the last to the first, and computes those periods again as they stood.
func (w *worker) forget(program []*node, sinks []sink) {
	for len(w.removals) > 0 {
		known := w.removals[len(w.removals)-1].known
		earliest := known
		for len(w.removals) > 0 && w.removals[len(w.removals)-1].known == known {
			last := len(w.removals) - 1
			earliest, w.removals = min(earliest, w.removals[last].period), w.removals[:last]
		}
		for i, computed := 0, false; earliest < known && i < len(sinks); i++ {
			s := sinks[i]
			from, to := sort.SearchInts(s.grid.periods, earliest), sort.SearchInts(s.grid.periods, known)
			if !s.screened || from == to {
				continue
			}
			for _, n := range program {
				if !computed && n.screened {
					w.run(n, w.columns[n.id])
				}
			}
			computed = true
			s.store(w.asset, w.column(s.node), from, to)
		}
	}
}

// cross applies a function across assets, once its arguments are there.
func (e *evaluator) cross(ctx context.Context, n *node) {
	a := n.across
	e.parallel(ctx, len(n.grid.periods), func() func(int) {
		s, members := &section{}, make([]bool, len(e.Panel.Assets))
		return func(point int) {
			period := n.grid.periods[point]
			for asset, status := range e.Market().Statuses(period + 1) {
				members[asset] = status != portfolio.Unlisted && !e.Panel.Absent.At(period, asset)
			}
			a.apply(s, point, members)
		}
	})
	if a.values = []kernel.Matrix{a.values[0]}; !n.perAsset {
		n.common = n.newColumn()
		new(worker).run(n, n.common)
		a.values = nil
	}
}

// parallel shares out numbered tasks among goroutines, each of which first calls start for its own way to do one.
func (e *evaluator) parallel(ctx context.Context, tasks int, start func() func(task int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(max(e.Workers, 1), tasks) {
		group.Go(func() {
			do := start()
			for task := int(next.Add(1)) - 1; task < tasks && ctx.Err() == nil; task = int(next.Add(1)) - 1 {
				do(task)
			}
		})
	}
	group.Wait()
}
