package trees

import "hyfa.dev/hyfa/core/kernel"

// walkBlock is the number of assets that go down a tree in step, so that none waits for its last comparison.
const walkBlock = 32

// node leads to left, or to left+1 if the column's value is above the threshold. A leaf leads to itself.
type node struct {
	threshold    float64
	column, left int32
}

type tree struct {
	crown  crown
	nodes  []node
	values []float64 // by node
	depth  int
}

const crownDepth = 3

// crown is a tree's first levels as a heap, where place p leads to 2p or 2p+1, so that a walk follows no links.
type crown struct {
	thresholds [1 << crownDepth]float64
	columns    [1 << crownDepth]int
	nodes      [2 << crownDepth]int32 // by place
}

func crownOf(nodes []node) (c crown) {
	for place := 1; place < len(c.columns); place++ {
		n := nodes[c.nodes[place]]
		c.thresholds[place], c.columns[place] = n.threshold, int(n.column)
		c.nodes[2*place], c.nodes[2*place+1] = n.left, n.left+int32(one(n.left != c.nodes[place]))
	}
	return c
}

// descend sets the node at which each row of x leaves the crown.
//
//go:noinline
func (c *crown) descend(at []int32, x []float64, stride int) {
	row := 0
	for i := range at {
		p := 2 + one(x[row+c.columns[1]] > c.thresholds[1])
		p = 2*p + one(x[row+c.columns[p&3]] > c.thresholds[p&3])
		p = 2*p + one(x[row+c.columns[p&7]] > c.thresholds[p&7])
		at[i], row = c.nodes[p&15], row+stride
	}
}

// add adds to each sum the leaf of its row of x.
func (t *tree) add(sums, x []float64, stride int) {
	var room [walkBlock]int32
	at, nodes, values := room[:len(sums)], t.nodes, t.values
	t.crown.descend(at, x, stride)
	for range t.depth - crownDepth {
		for i, k := range at {
			n := &nodes[k]
			at[i] = n.left + int32(one(x[i*stride+int(n.column)] > n.threshold))
		}
	}
	for i, k := range at {
		sums[i] += values[k]
	}
}

// addAll is add for any number of rows.
func (t *tree) addAll(sums []float64, x kernel.Matrix) {
	for from := 0; from < len(sums); from += walkBlock {
		t.add(sums[from:min(from+walkBlock, len(sums))], x.Data[from*x.Stride:], x.Stride)
	}
}
