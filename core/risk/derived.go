package risk

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Derive returns what compute makes of the history, and keeps it under key until the next Apply, so that fits
// running side by side share it. compute is given its previous result, or nil, and may reuse its memory.
func (h *History) Derive(key any, compute func(previous any) any) any {
	h.mutex.Lock()
	if h.derived == nil {
		h.derived = map[any]*derived{}
	}
	if h.derived[key] == nil {
		h.derived[key] = &derived{}
	}
	d := h.derived[key]
	h.mutex.Unlock()

	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.fresh {
		d.value, d.fresh = compute(d.value), true
	}
	return d.value
}

type derived struct {
	mutex sync.Mutex
	value any
	fresh bool
}

// HasGaps reports whether any return is missing, as far back as the memory reaches.
func (h *History) HasGaps(e *kernel.Engine, memory Memory) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	returns, g := h.Returns(), &h.gaps
	first := returns.Rows - memory.Reach(returns.Rows)
	if g.to == 0 || first < g.from {
		*g = gapSearch{from: first, to: first}
	}
	g.search(e, returns)
	return g.end > first
}

// gapSearch knows, of the rows from, …, to−1, which is the last to have a gap.
type gapSearch struct {
	from, to int
	end      int // one past that row
}

func (g *gapSearch) search(e *kernel.Engine, returns kernel.Matrix) {
	// A sum is NaN if any term is, and the kernel adds far faster than a loop compares.
	rows := returns.Slice(g.to, returns.Rows)
	ones, sums := kernel.NewMatrix(1, rows.Cols), kernel.NewMatrix(1, rows.Rows)
	floats.AddConst(1, ones.Row(0))
	e.MulT(sums, ones, rows)
	for t, sum := range slices.Backward(sums.Row(0)) {
		if math.IsNaN(sum) {
			g.end = g.to + t + 1
			break
		}
	}
	g.to = returns.Rows
}
