package signals

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// grid is the points at which a node is needed. Equal grids are one.
type grid struct {
	id      int
	periods []int // never descending
	back    []int // for each point, the fiscal quarters to step back from the latest statement; nil for none
}

// node is a column of numbers for each asset.
type node struct {
	id    int // arguments have lower ones
	grid  *grid
	width int // numbers for each point
	args  []*node
	run   operation

	perAsset bool      // otherwise it is computed once, into common
	screened bool      // it reads returns, whose past may be amended
	common   []float64 // for every asset
	constant *float64
	sums     *powerSums // what it computes, if it is rolling sums

	stage  int     // how many passes over the assets must come before it
	across *across // if it is a function across assets
	moves  []move  // if it is industries, in order of time

	lacks []string // the inputs that the study does not have
	err   error
}

// operation computes the column of the worker's asset. It must not change its arguments.
type operation func(w *worker, dst []float64, args [][]float64)

// graph holds each grid and each node once.
type graph struct {
	grids map[string]*grid
	nodes map[string]*node
	dense *grid // every period
}

func newGraph(periodCount int) *graph {
	g := &graph{grids: map[string]*grid{}, nodes: map[string]*node{}}
	all := make([]int, periodCount)
	for t := range all {
		all[t] = t
	}
	g.dense = g.grid(all, nil)
	return g
}

func (g *graph) grid(periods, back []int) *grid {
	key := binary.AppendVarint(nil, int64(len(periods)))
	for _, n := range slices.Concat(periods, back) {
		key = binary.AppendVarint(key, int64(n))
	}
	if g.grids[string(key)] == nil {
		g.grids[string(key)] = &grid{len(g.grids), periods, back}
	}
	return g.grids[string(key)]
}

// node returns the node that a name and its arguments identify on a grid. If it is new, build completes it.
func (g *graph) node(name string, on *grid, args []*node, build func(*node)) *node {
	var key strings.Builder
	fmt.Fprint(&key, name, "@", on.id)
	for _, arg := range args {
		fmt.Fprint(&key, ",", arg.id)
	}
	if n, ok := g.nodes[key.String()]; ok {
		return n
	}
	n := &node{id: len(g.nodes), grid: on, width: 1, args: args}
	for _, arg := range args {
		n.perAsset, n.screened = n.perAsset || arg.perAsset, n.screened || arg.screened
		n.stage, n.lacks, n.err = max(n.stage, arg.stage), union(n.lacks, arg.lacks), cmp.Or(n.err, arg.err)
	}
	g.nodes[key.String()] = n
	build(n)
	return n
}

// apply is node for one that needs nothing but its operation.
func (g *graph) apply(name string, on *grid, run operation, args ...*node) *node {
	return g.node(name, on, args, func(n *node) { n.run = run })
}

// source is node for one that reads an asset's data.
func (g *graph) source(name string, on *grid, run func(asset int, dst []float64)) *node {
	return g.node(name, on, nil, func(n *node) {
		n.perAsset, n.run = true, func(w *worker, dst []float64, _ [][]float64) { run(w.asset, dst) }
	})
}

func (g *graph) number(value float64, on *grid) *node {
	return g.node(fmt.Sprint(value), on, nil, func(n *node) {
		n.constant, n.run = &value, func(_ *worker, dst []float64, _ [][]float64) { fill(dst, value) }
	})
}

// lacking stands for what cannot be computed without an input.
func (g *graph) lacking(input string, on *grid) *node {
	return g.node("lacking "+input, on, nil, func(n *node) { n.lacks = []string{input} })
}

// failed stands for a formula that is wrong.
func (g *graph) failed(err error, on *grid) *node {
	return g.node("failed "+err.Error(), on, nil, func(n *node) { n.err = err })
}

// gather returns a node whose points take the values of x, which is on a grid without steps back, in the periods
// that period gives for them. A negative period is missing. Since x is built on demand, it is only computed for those
// periods, unless it is wanted everywhere.
func (g *graph) gather(name string, on *grid, everywhere bool, period func(point int) int, x func(*grid) *node) *node {
	index, needed := make([]int, len(on.periods)), []int{}
	for point := range index {
		if index[point] = period(point); !everywhere && index[point] >= 0 {
			if len(needed) == 0 || needed[len(needed)-1] != index[point] {
				needed = append(needed, index[point])
			}
			index[point] = len(needed) - 1
		}
	}
	from := g.dense
	if !everywhere {
		from = g.grid(needed, nil)
	}
	return g.apply(name, on, func(_ *worker, dst []float64, args [][]float64) {
		values := args[0]
		for point, at := range index {
			if at >= 0 {
				dst[point] = values[at]
			} else {
				dst[point] = nan
			}
		}
	}, x(from))
}

// sample returns a node that is computed for every period on the points of another grid.
func (g *graph) sample(x *node, on *grid) *node {
	if on == g.dense {
		return x
	}
	return g.gather("sample", on, true, func(point int) int { return on.periods[point] }, func(*grid) *node { return x })
}

var nan = math.NaN()

func fill(dst []float64, value float64) {
	for i := range dst {
		dst[i] = value
	}
}

// finite turns an infinity into NaN.
func finite(x float64) float64 { return x + (x - x) } // the difference is 0 or NaN
