package kernel

// Mul sets dst = a·b.
func (e *Engine) Mul(dst, a, b Matrix) { e.mul(dst, 0, a, b) }

// MulAdd adds a·b to dst.
func (e *Engine) MulAdd(dst, a, b Matrix) { e.mul(dst, 1, a, b) }

func (e *Engine) mul(dst Matrix, keep float64, a, b Matrix) {
	mustFit(dst.Rows == a.Rows && a.Cols == b.Rows && dst.Cols == b.Cols, dst, a, b)
	if a.Cols == 0 && keep == 0 {
		clear(dst.Data[:dst.Rows*dst.Stride])
	}
	if dst.Rows == 0 {
		return
	}
	width := strips(b.Cols)
	e.split(a.Rows*a.Cols*b.Cols, (width+1)/2, func(fromPair, toPair int) {
		t := outerTile{
			keep:   keep,
			dstRow: dst.Stride, dstStrip: strip,
			xRow: a.Stride, xDepth: 1,
			yDepth: b.Stride, yStrip: strip,
			aheadStep: b.Stride * 8,
		}
		for d := 0; d < a.Cols; d += t.depth {
			t.depth = min(e.tuning.GeneralDepth, a.Cols-d)
			// Take as many strips of b at a time as stay in the first-level cache between groups of rows.
			run := max(2, 128/t.depth&^1)
			t.ahead = run * strip * 8
			for s, end := 2*fromPair, min(2*toPair, width); s < end; s += run {
				t.strips = min(run, end-s)
				t.y = b.Data[d*b.Stride+s*strip:]
				e.sweep(&t, dst.Rows, dst.Data[s*strip:], a.Data[d:], 0)
			}
			t.keep = 1
		}
	})
}

// sweep runs t on any number of rows, a group at a time. Each group prefetches the next aheadRow bytes for each
// of its rows, so that fetching a block is spread evenly over the work on the one before.
func (e *Engine) sweep(t *outerTile, rows int, dst, x []float64, aheadRow int) {
	ahead := t.ahead
	for r := 0; r < rows; r += t.rows {
		t.rows = groupRows(rows - r)
		t.dst, t.x = dst[r*t.dstRow:], x[r*t.xRow:]
		if aheadRow > 0 {
			t.ahead, t.aheadStep = ahead+r*aheadRow*t.depth, t.rows*aheadRow
		}
		e.isa.outer(t)
	}
	t.ahead = ahead
}

// groupRows returns how many of the remaining rows the next tile takes. Tiles of 3, 5 and 6 rows have the ten or
// more accumulators that hide the latency of a multiply-add, so 13 rows go as 5 + 5 + 3.
func groupRows(remaining int) int {
	switch remaining {
	case 7:
		return 4
	case 8, 10, 13:
		return 5
	default:
		return min(remaining, outerRows)
	}
}
