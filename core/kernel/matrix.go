package kernel

import (
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// strip is the number of float64s in a cache line, and the unit in which every routine walks a row.
const strip = 8

// Matrix is a row-major matrix whose rows are padded with zeros to a multiple of eight elements,
// so that no routine has a ragged edge. The padding must stay zero.
//
// A Matrix is a view: copies share their elements. Any dimension may be zero.
// Loadings are stored a factor to a row, k×m, which keeps the long dimension contiguous.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a zero matrix whose rows start on cache lines.
func NewMatrix(rows, cols int) Matrix {
	stride := StrideFor(cols)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: aligned(rows * stride)}
}

// StrideFor returns the stride that NewMatrix gives to rows of cols elements.
func StrideFor(cols int) int {
	stride := strips(cols) * strip
	if stride > 0 && stride%128 == 0 {
		stride += strip // or all rows would compete for the same few cache sets
	}
	return stride
}

// FromGonum returns a copy of a.
func FromGonum(a mat.Matrix) Matrix {
	m := NewMatrix(a.Dims())
	if dense := m.Dense(); dense != nil {
		dense.Copy(a)
	}
	return m
}

// Valid reports whether Data is long enough for the shape and its padding.
func (m Matrix) Valid() bool {
	return m.Rows >= 0 && m.Cols >= 0 && m.Stride >= strips(m.Cols)*strip && len(m.Data) >= m.Rows*m.Stride
}

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float64 {
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

// padded returns row i, with its padding.
func (m Matrix) padded(i int) []float64 { return m.Data[i*m.Stride:][:strips(m.Cols)*strip] }

// At returns element (i, j).
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set sets element (i, j).
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// Slice returns a view of the rows from, …, to−1.
func (m Matrix) Slice(from, to int) Matrix {
	m.Rows, m.Data = to-from, m.Data[from*m.Stride:to*m.Stride:to*m.Stride]
	return m
}

// Clone returns a copy that shares nothing with m.
func (m Matrix) Clone() Matrix {
	clone := NewMatrix(m.Rows, m.Cols)
	clone.Copy(m)
	return clone
}

// Copy copies src into the top left corner of m.
func (m Matrix) Copy(src Matrix) {
	for i := range src.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// Transpose sets m to srcᵀ.
func (m Matrix) Transpose(src Matrix) {
	mustFit(m.Rows == src.Cols && m.Cols == src.Rows)
	i := 0
	for ; i+4 <= src.Rows; i += 4 {
		a, b, c, d := src.Row(i), src.Row(i+1), src.Row(i+2), src.Row(i+3)
		b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
		for j := range a {
			to := (*[4]float64)(m.Data[j*m.Stride+i:])
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < src.Rows; i++ {
		for j, v := range src.Row(i) {
			m.Data[j*m.Stride+i] = v
		}
	}
}

// Gather sets column j of m to column columns[j] of src.
func (m Matrix) Gather(src Matrix, columns []int) {
	mustFit(m.Rows == src.Rows && m.Cols == len(columns))
	for i := range m.Rows {
		to, from := m.Row(i), src.Row(i)
		for j, column := range columns {
			to[j] = from[column]
		}
	}
}

// View returns the elements of a gonum matrix as a Matrix, without padding. It serves Row, At, Set, Copy, Transpose
// and Gather, but no product.
func View(d *mat.Dense) Matrix {
	raw := d.RawMatrix()
	return Matrix{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data}
}

// Dense returns a gonum view of m, or nil if m is empty, which gonum cannot represent.
func (m Matrix) Dense() *mat.Dense {
	if m.Rows == 0 || m.Cols == 0 {
		return nil
	}
	var dense mat.Dense
	dense.SetRawMatrix(blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data})
	return &dense
}

// strips returns the number of strips that hold n elements.
func strips(n int) int { return (n + strip - 1) / strip }

// aligned returns n zeros that start on a cache line.
func aligned(n int) []float64 {
	const sizeable = 1 << 12 // Go gives such a buffer pages of its own
	buffer := make([]float64, n+strip)
	if n >= sizeable {
		adviseHugePages(buffer)
	}
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) / 8 % strip)
	return buffer[skip : skip+n : skip+n]
}
