package codec

import (
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/internal/floatbytes"
)

// Matrix passes a matrix, and reads one that has no padding.
func (c *Codec) Matrix(m *kernel.Matrix) {
	if rows, cols := c.shape(m.Rows, m.Cols); c.Reading() {
		*m = kernel.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float64, rows*cols)}
	}
	c.rows(*m)
}

// Padded passes a matrix, and reads one that the kernel can take.
func (c *Codec) Padded(m *kernel.Matrix) {
	if rows, cols := c.shape(m.Rows, m.Cols); c.Reading() {
		*m = kernel.NewMatrix(rows, cols)
	}
	c.rows(*m)
}

func (c *Codec) rows(m kernel.Matrix) {
	for i := range m.Rows {
		c.raw(floatbytes.Bytes(m.Row(i)))
	}
}

// Symmetric passes the upper triangle.
func (c *Codec) Symmetric(s **mat.SymDense) {
	size := 0
	if *s != nil {
		size = (*s).SymmetricDim()
	}
	if c.Int(&size); size == 0 || c.Reading() && (!c.holds(size) || !c.holds(size*size)) {
		return
	}
	if c.Reading() {
		*s = mat.NewSymDense(size, nil)
	}
	raw := (*s).RawSymmetric()
	for i := range size {
		c.raw(floatbytes.Bytes(raw.Data[i*raw.Stride:][i:size]))
	}
}

// shape passes that of a matrix which takes at least a byte for each element.
func (c *Codec) shape(rows, cols int) (int, int) {
	c.Int(&rows)
	c.Int(&cols)
	if c.Reading() && (!c.holds(rows) || !c.holds(cols) || !c.holds(rows*cols)) {
		return 0, 0
	}
	return rows, cols
}
