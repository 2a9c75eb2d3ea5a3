package kernel

// ScaleColumns sets dst[i, j] = a[i, j]·scale[0, j]. dst may be a.
func (e *Engine) ScaleColumns(dst, a, scale Matrix) {
	mustFit(sameShape(dst, a) && scale.Rows == 1 && scale.Cols == a.Cols, dst, a, scale)
	e.elementwise(dst, a, everyRow(scale), Matrix{})
}

// ScaleColumnsAdd sets dst[i, j] = a[i, j]·scale[0, j] + c[i, j]. dst may be a or c.
func (e *Engine) ScaleColumnsAdd(dst, a, scale, c Matrix) {
	mustFit(sameShape(dst, a) && sameShape(c, a) && scale.Rows == 1 && scale.Cols == a.Cols, dst, a, scale, c)
	e.elementwise(dst, a, everyRow(scale), c)
}

// ColumnDots sets dst[0, j] = Σᵢ a[i, j]·b[i, j], the diagonal of aᵀ·b.
func (e *Engine) ColumnDots(dst, a, b Matrix) {
	mustFit(sameShape(a, b) && dst.Rows == 1 && dst.Cols == a.Cols, dst, a, b)
	clear(dst.padded(0))
	e.elementwise(everyRow(dst), a, b, everyRow(dst))
}

// everyRow views a matrix of one row as having that row at every index.
func everyRow(m Matrix) Matrix {
	m.Stride = 0
	return m
}

// elementwise sets dst = a∘b + c, one row of a after another. c may be the zero Matrix.
func (e *Engine) elementwise(dst, a, b, c Matrix) {
	if work := a.Rows * a.Cols * memoryCost; e.threadsFor(work) == 1 {
		e.elementwiseStrips(dst, a, b, c, 0, strips(a.Cols))
	} else {
		e.splitColumns(work, strips(a.Cols), a.Cols, func(from, to int) { e.elementwiseStrips(dst, a, b, c, from, to) })
	}
}

func (e *Engine) elementwiseStrips(dst, a, b, c Matrix, from, to int) {
	from, to = from*strip, to*strip
	for i := range a.Rows {
		var addend []float64
		if c.Data != nil {
			addend = c.Data[i*c.Stride+from:]
		}
		e.isa.hadamard(dst.Data[i*dst.Stride:][from:to], a.Data[i*a.Stride+from:], b.Data[i*b.Stride+from:], addend)
	}
}

// ColumnSquares sets dst[0, j] = Σₜ weights[t]·y[t, j]², the diagonal of S without the rest of it.
func (e *Engine) ColumnSquares(dst, y Matrix, weights []float64) {
	mustFit(dst.Rows == 1 && dst.Cols == y.Cols && len(weights) == y.Rows, dst, y)
	clear(dst.padded(0))
	e.splitColumns(y.Rows*y.Cols*memoryCost, strips(y.Cols), y.Cols, func(from, to int) {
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
