package trees

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// grower grows one tree after another, best split first, in the same memory.
type grower struct {
	Options
	Penalty
	engine *kernel.Engine

	// Of the present tree:
	format
	features []feature
	minLeaf  int
	tallies  []tally // by row

	gathered []tally // of one node's rows, in order
	spare    []int32
	unused   [][]histogram
	bests    [][2]split // by task and child
}

// leaf is a node that has not been split, or not yet.
type leaf struct {
	node, depth int
	rows        []int32 // those that the tree learns from, ascending
	others      []int32 // those that only follow it
	total       tally

	histograms []histogram // by feature; nil unless it may be split
	best       split
	gain       float64
}

// grow returns a tree for the residuals of the root's rows, and takes it from the residuals of those and the others.
// It returns no nodes, and changes nothing, if no split is worthwhile.
func (g *grower) grow(root *leaf, residuals []float64) tree {
	if !g.begin(root, residuals) {
		return tree{}
	}
	t, leaves := tree{nodes: make([]node, 1, 2*g.Leaves)}, []*leaf{root}
	for len(leaves) < g.Leaves {
		best := 0
		for k, l := range leaves {
			if l.gain > leaves[best].gain {
				best = k
			}
		}
		parent := leaves[best]
		if parent.gain <= g.Gamma {
			break
		}
		f, first := g.features[parent.best.feature], len(t.nodes)
		t.nodes[parent.node] = node{f.edges[parent.best.bin], int32(f.column), int32(first)}
		t.nodes, t.depth = append(t.nodes, node{}, node{}), max(t.depth, parent.depth+1)
		left, right := g.divide(parent, first)
		leaves[best] = left
		if leaves = append(leaves, right); len(leaves) < g.Leaves {
			g.examineChildren(parent, left, right)
		}
		g.release(parent)
	}
	for _, l := range leaves {
		g.release(l)
	}
	if len(leaves) == 1 {
		return tree{}
	}
	t.values = make([]float64, len(t.nodes))
	for _, l := range leaves {
		value := g.LearningRate * g.sum(l.total) / g.scale / (float64(g.count(l.total)) + g.Lambda)
		t.nodes[l.node], t.values[l.node] = node{threshold: math.Inf(1), left: int32(l.node)}, value
		for _, rows := range [][]int32{l.rows, l.others} {
			for _, row := range rows {
				residuals[row] -= value
			}
		}
	}
	t.nodes = slices.Clone(t.nodes)
	t.crown = crownOf(t.nodes)
	return t
}

// begin puts the residuals into fixed point and examines the root, unless it cannot be split.
func (g *grower) begin(root *leaf, residuals []float64) bool {
	magnitude := 0.0
	for _, row := range root.rows {
		magnitude += math.Abs(residuals[row])
	}
	f, ok := formatFor(len(root.rows), magnitude)
	if !ok || !g.splittable(root) {
		return false
	}
	total, tallies := tally(0), g.tallies
	for _, row := range root.rows {
		t := f.tally(residuals[row])
		tallies[row], total = t, total+t
	}
	g.format, root.total = f, total
	g.examine(root, nil)
	return true
}

func (g *grower) splittable(l *leaf) bool { return l.depth < g.Depth && len(l.rows)/2 >= g.minLeaf }

// divide makes the children of a leaf, which are the nodes first and first+1.
func (g *grower) divide(parent *leaf, first int) (left, right *leaf) {
	bins, last := g.features[parent.best.feature].bins, uint8(parent.best.bin)
	left = &leaf{node: first, depth: parent.depth + 1, total: parent.best.left}
	right = &leaf{node: first + 1, depth: parent.depth + 1, total: parent.total - parent.best.left}
	left.rows, right.rows = partition(parent.rows, g.spare, bins, last)
	left.others, right.others = partition(parent.others, g.spare, bins, last)
	return left, right
}

// partition moves to the front the rows whose bin is at most last, and keeps each part in order.
func partition(rows, spare []int32, bins []uint8, last uint8) (left, right []int32) {
	moved := 0
	for i, row := range rows {
		rows[i-moved], spare[moved] = row, row
		moved += one(bins[row] > last)
	}
	kept := len(rows) - moved
	copy(rows[kept:], spare)
	return rows[:kept], rows[kept:]
}

// examineChildren reads only the smaller child's rows. The larger takes over what is left of the parent's histograms.
func (g *grower) examineChildren(parent, small, large *leaf) {
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	if g.splittable(large) {
		large.histograms, parent.histograms = parent.histograms, nil
		g.examine(small, large)
	}
}

// examine fills a leaf's histograms, takes them from its sibling's if it has one, and finds the best split of each.
func (g *grower) examine(l, sibling *leaf) {
	l.histograms = g.acquire()
	gathered, tallies := g.gathered[:len(l.rows)], g.tallies
	for i, row := range l.rows {
		gathered[i] = tallies[row]
	}
	pair, tasks := [2]*leaf{l, sibling}, (len(g.features)+lanes-1)/lanes
	g.bests = slices.Grow(g.bests[:0], tasks)[:tasks]
	g.engine.Parallel(len(g.features)*(len(l.rows)+8*g.Bins)*4, tasks, func(task int) {
		from, to := task*lanes, min((task+1)*lanes, len(g.features))
		fill(l.histograms[from:to], g.features[from:to], l.rows, gathered)
		for j := from; j < to && sibling != nil; j++ {
			sibling.histograms[j].subtract(&l.histograms[j], len(g.features[j].edges)+1)
		}
		g.bests[task] = [2]split{g.bestAmong(l, from, to), g.bestAmong(sibling, from, to)}
	})
	for child, l := range pair {
		for _, best := range g.bests {
			if s := best[child]; l != nil && s.score > l.best.score {
				l.best, l.gain = s, (s.score-g.unsplit(l))/g.scale/g.scale
			}
		}
	}
}

// bestAmong returns a leaf's best split on the features from, …, to−1. Ties go to the first.
func (g *grower) bestAmong(l *leaf, from, to int) (best split) {
	if l == nil || !g.splittable(l) {
		return best
	}
	floor := g.unsplit(l)
	for j := from; j < to; j++ {
		if s := g.search(l.histograms[j][:len(g.features[j].edges)], l.total, g.minLeaf, g.Lambda, floor); s.score > 0 {
			s.feature = j
			best, floor = s, s.score
		}
	}
	return best
}

// unsplit returns the score that a split must beat.
func (g *grower) unsplit(l *leaf) float64 {
	return g.sum(l.total) * g.sum(l.total) / (float64(len(l.rows)) + g.Lambda)
}

func (g *grower) acquire() (h []histogram) {
	if last := len(g.unused) - 1; last >= 0 {
		h, g.unused = g.unused[last], g.unused[:last]
		return h
	}
	return make([]histogram, len(g.features))
}

func (g *grower) release(l *leaf) {
	if l.histograms != nil {
		g.unused, l.histograms = append(g.unused, l.histograms), nil
	}
}
