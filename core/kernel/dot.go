package kernel

// Dot returns xᵀ·y for short vectors, summed in order. gonum's rounds by the alignment of its arguments.
func Dot(x, y []float64) (sum float64) {
	for i, v := range y[:len(x)] {
		sum += x[i] * v
	}
	return sum
}

// dotLength is the length of a partial dot product. It fixes the order of sums, so it is not a matter of Tuning.
const dotLength = 512

// noRow stands in for the rows that the last tile lacks.
var noRow [dotLength]float64

// MulT sets dst = a·bᵀ.
func (e *Engine) MulT(dst, a, b Matrix) { e.dots(dst, a, b, false) }

// Gram sets dst = a·bᵀ where that is known to be symmetric, as when b is a with scaled columns.
// It computes the lower triangle and mirrors it.
func (e *Engine) Gram(dst, a, b Matrix) {
	mustFit(a.Rows == b.Rows)
	e.dots(dst, a, b, true)
	for i := range dst.Rows {
		for j, v := range dst.Row(i)[:i] {
			dst.Set(j, i, v)
		}
	}
}

func (e *Engine) dots(dst, a, b Matrix, lowerOnly bool) {
	mustFit(dst.Rows == a.Rows && dst.Cols == b.Rows && a.Cols == b.Cols, dst, a, b)
	clear(dst.Data[:dst.Rows*dst.Stride])
	work, groups := max(a.Rows, memoryCost/2)*b.Rows*a.Cols, ceilDiv(b.Rows, dotCols)
	if e.threadsFor(work) == 1 { // spares small products the allocation of a closure
		e.dotGroups(dst, a, b, lowerOnly, 0, groups)
	} else {
		e.split(work, groups, func(from, to int) { e.dotGroups(dst, a, b, lowerOnly, from, to) })
	}
}

// dotGroups computes the columns of dst that belong to a range of groups of rows of b.
func (e *Engine) dotGroups(dst, a, b Matrix, lowerOnly bool, fromGroup, toGroup int) {
	t := dotTile{dstRow: dst.Stride, aRow: a.Stride}
	length := strips(a.Cols) * strip
	for start := 0; start < length; start += dotLength {
		t.length = min(dotLength, length-start)
		for col := fromGroup * dotCols; col < toGroup*dotCols; col += dotCols {
			for c := range dotCols {
				t.b[c] = noRow[:]
				if col+c < b.Rows {
					t.b[c] = b.Data[(col+c)*b.Stride+start:]
				}
			}
			row := 0
			if lowerOnly {
				row = col
			}
			// Each pass over these rows of b prefetches one of the next.
			for pass := 0; row < a.Rows; row, pass = row+t.rows, pass+1 {
				t.rows = e.isa.dotRows(a.Rows - row)
				t.ahead = (dotCols + pass%dotCols) * b.Stride * 8
				t.dst, t.a = dst.Data[row*dst.Stride+col:], a.Data[row*a.Stride+start:]
				e.isa.dot(&t)
			}
		}
	}
}
