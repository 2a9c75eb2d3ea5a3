package kernel

// Mul sets dst = a·b.
func (e *Engine) Mul(dst, a, b Matrix) { e.mul(general{dst: dst, a: a, b: b}) }

// MulAdd adds a·b to dst.
func (e *Engine) MulAdd(dst, a, b Matrix) { e.mul(general{dst: dst, a: a, b: b, keep: 1}) }

// TMulAdd adds aᵀ·b to dst.
func (e *Engine) TMulAdd(dst, a, b Matrix) {
	e.mul(general{dst: dst, a: a, b: b, keep: 1, transposed: true})
}

// general is dst = keep·dst + a·b, or the same with aᵀ.
type general struct {
	dst, a, b  Matrix
	keep       float64
	transposed bool
}

func (e *Engine) mul(p general) {
	rows, depth := p.a.Rows, p.a.Cols
	if p.transposed {
		rows, depth = depth, rows
	}
	mustFit(p.dst.Rows == rows && p.b.Rows == depth && p.dst.Cols == p.b.Cols, p.dst, p.a, p.b)
	groups := ceilDiv(strips(p.b.Cols), e.isa.outerStrips(rows))
	switch work := max(rows, memoryCost/2) * depth * p.b.Cols; {
	case rows == 0 || depth == 0:
		if p.keep == 0 {
			clear(p.dst.Data[:rows*p.dst.Stride])
		}
	case e.threadsFor(work) == 1: // spares small products the allocation of a closure
		e.mulStrips(&p, 0, groups)
	default:
		shared := p
		e.splitColumns(work, groups, p.b.Cols, func(from, to int) { e.mulStrips(&shared, from, to) })
	}
}

// mulStrips computes a range of groups of strips of dst.
func (e *Engine) mulStrips(p *general, fromGroup, toGroup int) {
	dst, a, b := &p.dst, &p.a, &p.b
	t := outerTile{
		keep:   p.keep,
		dstRow: dst.Stride, dstStrip: strip,
		xRow: a.Stride, xDepth: 1,
		yDepth: b.Stride, yStrip: strip,
		aheadStep: b.Stride * 8,
	}
	if p.transposed {
		t.xRow, t.xDepth = t.xDepth, t.xRow
	}
	group := e.isa.outerStrips(dst.Rows)
	end := min(group*toGroup, strips(b.Cols))
	for d := 0; d < b.Rows; d += t.depth {
		t.depth = min(e.tuning.GeneralDepth, b.Rows-d)
		// Take as many strips of b at a time as stay in the first-level cache between groups of rows.
		run := group * max(1, 128/t.depth/group)
		t.ahead = run * strip * 8
		for s := group * fromGroup; s < end; s += run {
			t.strips = min(run, end-s)
			t.y = b.Data[d*b.Stride+s*strip:]
			e.sweep(&t, dst.Rows, dst.Data[s*strip:], a.Data[d*t.xDepth:], 0)
		}
		t.keep = 1
	}
}

// sweep runs t on any number of rows, a group at a time. Each group prefetches the next aheadRow bytes for each
// of its rows, so that fetching a block is spread evenly over the work on the one before.
func (e *Engine) sweep(t *outerTile, rows int, dst, x []float64, aheadRow int) {
	ahead := t.ahead
	for r := 0; r < rows; r += t.rows {
		t.rows = e.isa.outerRows(rows - r)
		t.dst, t.x = dst[r*t.dstRow:], x[r*t.xRow:]
		if aheadRow > 0 {
			t.ahead, t.aheadStep = ahead+r*aheadRow*t.depth, t.rows*aheadRow
		}
		e.isa.outer(t)
	}
	t.ahead = ahead
}
