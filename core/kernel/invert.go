package kernel

import "math"

// Invert replaces a small symmetric matrix by its inverse, and returns the logarithm of its determinant.
// If the matrix is not positive definite, it returns NaN and leaves rubbish.
//
// It sweeps out one pivot at a time, on one thread. That is twice the arithmetic of a Cholesky factor and its inverse,
// but all of it in tiles.
func (e *Engine) Invert(s Matrix) float64 {
	mustFit(s.Rows == s.Cols, s)
	width := strips(s.Cols) * strip
	var onStack [128]float64
	room := onStack[:]
	if 2*width > len(room) {
		room = make([]float64, 2*width)
	}
	column, row := room[:s.Rows], room[width:2*width]
	t := outerTile{
		strips: width / strip, depth: 1, keep: 1, dstRow: s.Stride, dstStrip: strip, xRow: 1, y: row, yStrip: strip,
	}
	logDet, product := 0.0, 1.0
	for p := range s.Rows {
		pivot := s.At(p, p)
		if !(pivot > 1e-150 && pivot < 1e150) {
			return math.NaN()
		}
		if product *= pivot; product < 1e-150 || product > 1e150 {
			logDet, product = logDet+math.Log(product), 1
		}
		inverse := 1 / pivot
		s.Set(p, p, 1)
		for j, v := range s.Row(p) {
			row[j], column[j] = v*inverse, -s.At(j, p)
			s.Set(j, p, 0)
		}
		e.sweep(&t, s.Rows, s.Data, column, 0)
		copy(s.Row(p), row)
	}
	return logDet + math.Log(product)
}
