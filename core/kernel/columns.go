package kernel

// ScaleColumns sets dst[i, j] = a[i, j]·scale[0, j]. dst may be a.
func (e *Engine) ScaleColumns(dst, a, scale Matrix) {
	mustFit(sameShape(dst, a) && scale.Rows == 1 && scale.Cols == a.Cols, dst, a, scale)
	for i := range a.Rows {
		e.isa.hadamard(dst.padded(i), a.padded(i), scale.padded(0), nil)
	}
}

// ScaleColumnsAdd sets dst[i, j] = a[i, j]·scale[0, j] + c[i, j]. dst may be a or c.
func (e *Engine) ScaleColumnsAdd(dst, a, scale, c Matrix) {
	mustFit(sameShape(dst, a) && sameShape(c, a) && scale.Rows == 1 && scale.Cols == a.Cols, dst, a, scale, c)
	for i := range a.Rows {
		e.isa.hadamard(dst.padded(i), a.padded(i), scale.padded(0), c.padded(i))
	}
}

// ColumnDots sets dst[0, j] = Σᵢ a[i, j]·b[i, j], the diagonal of aᵀ·b.
func (e *Engine) ColumnDots(dst, a, b Matrix) {
	mustFit(sameShape(a, b) && dst.Rows == 1 && dst.Cols == a.Cols, dst, a, b)
	sums := dst.padded(0)
	clear(sums)
	for i := range a.Rows {
		e.isa.hadamard(sums, a.padded(i), b.padded(i), sums)
	}
}

// ColumnSquares sets dst[0, j] = Σₜ weights[t]·y[t, j]², the diagonal of S without the rest of it.
func (e *Engine) ColumnSquares(dst, y Matrix, weights []float64) {
	mustFit(dst.Rows == 1 && dst.Cols == y.Cols && len(weights) == y.Rows, dst, y)
	clear(dst.padded(0))
	e.split(y.Rows*y.Cols*memoryCost, strips(y.Cols), func(from, to int) {
		squares := aligned((to - from) * strip)
		t := outerTile{rows: 1, strips: to - from, depth: 1, keep: 1, dstStrip: strip, y: squares, yStrip: strip}
		t.dst = dst.Data[from*strip:]
		for row := range y.Rows {
			piece := y.padded(row)[from*strip:]
			e.isa.hadamard(squares, piece, piece, nil)
			t.x = weights[row:]
			e.isa.outer(&t)
		}
	})
}

func sameShape(a, b Matrix) bool { return a.Rows == b.Rows && a.Cols == b.Cols }
