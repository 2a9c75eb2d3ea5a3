package network

import "hyfa.dev/hyfa/core/kernel"

// signal is what one layer hands to the next: a row for each unit and a last row of ones, which carries the biases.
// It has a column for each sample of a batch, and the steps of a sequence lie side by side. So products run along the
// batch, however narrow the layer, and one product serves all the steps.
type signal struct {
	value kernel.Matrix
	slope kernel.Matrix // of the loss by each value; empty for the features
}

func newSignal(units, columns int) signal {
	return signal{value: withOnes(units, columns), slope: newSheet(units+1, columns)}
}

func (s signal) units() int { return s.value.Rows - 1 }

func (s signal) columns(from, to int) signal {
	return signal{value: columns(s.value, from, to), slope: columns(s.slope, from, to)}
}

// newSheet returns a matrix with a row to spare, which makes a view of its later columns valid.
func newSheet(rows, cols int) kernel.Matrix {
	m := kernel.NewMatrix(rows+1, cols)
	m.Rows = rows
	return m
}

func withOnes(units, columns int) kernel.Matrix {
	m := newSheet(units+1, columns)
	for j := range columns {
		m.Set(units, j, 1)
	}
	return m
}

// columns returns a view of part of a sheet. Both ends are multiples of lane.
func columns(m kernel.Matrix, from, to int) kernel.Matrix {
	m.Cols, m.Data = to-from, m.Data[from:]
	return m
}

// top returns the first rows of a sheet, as a sheet.
func top(m kernel.Matrix, rows int) kernel.Matrix {
	m.Rows = rows
	return m
}

// weights is a matrix that is learnt, with a row for each unit that it feeds.
type weights struct {
	value    kernel.Matrix
	gradient kernel.Matrix
	biased   bool // its last column meets the row of ones
}

// layer is one stage of a network, bound to the signals on either side of it.
type layer interface {
	forward(e *kernel.Engine)
	// backward sets the gradients from the slopes of the output, which it spoils, and adds to those of the input.
	backward(e *kernel.Engine)
}

// affine is the part of a layer that weighs its input.
type affine struct {
	weights
	in signal
}

func (a affine) apply(e *kernel.Engine, sums kernel.Matrix) { e.Mul(sums, a.value, a.in.value) }

func (a affine) propagate(e *kernel.Engine, slopes kernel.Matrix) {
	e.MulT(a.gradient, slopes, a.in.value)
	if a.in.slope.Rows > 0 {
		units, unbiased := a.in.units(), a.value
		unbiased.Cols = units // sound only because a transposed operand is read element by element
		e.TMulAdd(top(a.in.slope, units), unbiased, slopes)
	}
}

// dense is a fully connected layer.
type dense struct {
	affine
	out       signal
	rectified bool
}

func (d *dense) forward(e *kernel.Engine) {
	sums := top(d.out.value, d.out.units())
	d.apply(e, sums)
	if d.rectified {
		rectify(sums.Data[:sums.Rows*sums.Stride])
	}
}

func (d *dense) backward(e *kernel.Engine) {
	slopes := top(d.out.slope, d.out.units())
	if d.rectified {
		silence(slopes.Data[:slopes.Rows*slopes.Stride], d.out.value.Data)
	}
	d.propagate(e, slopes)
}
