package linear

import "hyfa.dev/hyfa/core/kernel"

const (
	blockRows  = 64 // of products' block, which stays in cache between being filled and being read
	panelWidth = 16 // the steps in which the triangle follows the diagonal
)

// products sums row·rowᵀ over rows that come one at a time.
type products struct {
	engine      *kernel.Engine
	block, sums kernel.Matrix
	filled      int
}

func newProducts(e *kernel.Engine, width int) *products {
	// The spare row keeps a view that starts at a later column within the data.
	return &products{engine: e, block: kernel.NewMatrix(blockRows+1, width), sums: kernel.NewMatrix(width, width)}
}

func (p *products) reset() { clear(p.sums.Data) }

// next returns the next row, which the caller must fill whole.
func (p *products) next() []float64 {
	if p.filled == blockRows {
		p.flush()
	}
	p.filled++
	return p.block.Row(p.filled - 1)
}

// flush adds the block to the lower triangle of the sums.
func (p *products) flush() {
	for from := 0; from < p.sums.Rows; from += panelWidth {
		to := min(from+panelWidth, p.sums.Rows)
		dst, panel, left := p.sums.Slice(from, to), p.block, p.block
		panel.Rows, panel.Cols, panel.Data = p.filled, to-from, panel.Data[from:]
		left.Rows, left.Cols, dst.Cols = p.filled, to, to
		p.engine.TMulAdd(dst, panel, left)
	}
	p.filled = 0
}

// total returns the sums since the last reset, which it shares.
func (p *products) total() kernel.Matrix {
	p.flush()
	for i := range p.sums.Rows {
		for j, v := range p.sums.Row(i)[:i] {
			p.sums.Set(j, i, v)
		}
	}
	return p.sums
}
