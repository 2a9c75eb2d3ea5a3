package kernel

// ScaleColumns sets dst[i, j] = a[i, j]·scale[0, j]. dst may be a.
func (e *Engine) ScaleColumns(dst, a, scale Matrix) {
	mustFit(dst.Rows == a.Rows && dst.Cols == a.Cols && scale.Rows == 1 && scale.Cols == a.Cols, dst, a, scale)
	for i := range a.Rows {
		e.isa.hadamard(dst.padded(i), a.padded(i), scale.padded(0), nil)
	}
}

// ColumnDots sets dst[0, j] = Σᵢ a[i, j]·b[i, j], the diagonal of aᵀ·b.
func (e *Engine) ColumnDots(dst, a, b Matrix) {
	mustFit(a.Rows == b.Rows && a.Cols == b.Cols && dst.Rows == 1 && dst.Cols == a.Cols, dst, a, b)
	sums := dst.padded(0)
	clear(sums)
	for i := range a.Rows {
		e.isa.hadamard(sums, a.padded(i), b.padded(i), sums)
	}
}
