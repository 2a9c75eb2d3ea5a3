package kernel

import "gonum.org/v1/gonum/mat"

// Symmetric is a symmetric matrix S, stored whole as strips of eight columns, each contiguous from top to bottom,
// so that a product streams through it once.
type Symmetric struct {
	size int
	data []float64
}

// NewSymmetric returns a zero matrix of the given size.
func NewSymmetric(size int) *Symmetric {
	side := strips(size) * strip
	return &Symmetric{size: size, data: aligned(side * side)}
}

// Size returns the number of rows.
func (s *Symmetric) Size() int { return s.size }

// At returns element (i, j).
func (s *Symmetric) At(i, j int) float64 { return s.data[s.index(i, j)] }

// Set sets elements (i, j) and (j, i).
func (s *Symmetric) Set(i, j int, v float64) { s.data[s.index(i, j)], s.data[s.index(j, i)] = v, v }

// Dense returns a copy for gonum, or nil if the matrix is empty.
func (s *Symmetric) Dense() *mat.SymDense {
	if s.size == 0 {
		return nil
	}
	data := make([]float64, s.size*s.size)
	for i := range s.size {
		for j := 0; j < s.size; j += strip {
			copy(data[i*s.size+j:(i+1)*s.size], s.data[s.index(i, j):][:strip])
		}
	}
	return mat.NewSymDense(s.size, data)
}

func (s *Symmetric) index(i, j int) int { return j/strip*s.stripLength() + i*strip + j%strip }

func (s *Symmetric) stripLength() int { return strips(s.size) * strip * strip }

// MulSymmetric sets dst = b·S, which is (S·Bᵀ)ᵀ: with b of k×m, each row of dst is a column of S·Bᵀ.
func (e *Engine) MulSymmetric(dst, b Matrix, s *Symmetric) {
	mustFit(dst.Rows == b.Rows && dst.Cols == s.size && b.Cols == s.size, dst, b)
	if b.Rows == 0 || s.size == 0 {
		return
	}
	width, length := strips(s.size), s.stripLength()
	depth := evenBlock(s.size, e.tuning.SymmetricDepth)
	group, aheadRow := e.isa.outerStrips(b.Rows), ceilDiv(strip*8, b.Rows)
	if e.isa.loadBound(b.Rows) {
		aheadRow = 0
	}
	e.split(max(b.Rows, memoryCost/2)*s.size*s.size, ceilDiv(width, group), func(from, to int) {
		t := outerTile{dstRow: dst.Stride, dstStrip: strip, xRow: b.Stride, xDepth: 1, yDepth: strip, yStrip: length}
		for first := group * from; first < group*to; first += group {
			t.strips, t.keep = min(group, width-first), 0
			for d := 0; d < s.size; d += depth {
				t.depth, t.y = min(depth, s.size-d), s.data[first*length+d*strip:]
				switch {
				case aheadRow == 0:
				case d+depth < s.size:
					t.ahead = t.depth * strip * 8
				default:
					t.ahead = (group*length - d*strip) * 8 // the top of the next group
				}
				e.sweep(&t, b.Rows, dst.Data[first*strip:], b.Data[d:], aheadRow)
				t.keep = 1
			}
		}
	})
}

// evenBlock returns a block size near limit that splits n into almost equal blocks, each a multiple of 8.
func evenBlock(n, limit int) int { return strips(evenShare(n, limit)) * strip }
