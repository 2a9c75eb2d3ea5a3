package network

import "hyfa.dev/hyfa/core/kernel"

// recurrent is a layer that also weighs its own output of the step before.
type recurrent struct {
	affine
	feedback weights
	cell     cell
	out      signal
	sums     signal // what the cell is given, without a row of ones
	batch    int
}

// cell turns the sums of one step, in the columns [from, to), into its output.
type cell interface {
	forward(from, to int)
	backward(from, to int) // sets the slopes of the sums; it is called on the last step first
}

func (r *recurrent) forward(e *kernel.Engine) {
	hidden := top(r.out.value, r.out.units())
	r.apply(e, r.sums.value)
	for from := 0; from < hidden.Cols; from += r.batch {
		if from > 0 {
			e.MulAdd(columns(r.sums.value, from, from+r.batch), r.feedback.value, columns(hidden, from-r.batch, from))
		}
		r.cell.forward(from, from+r.batch)
	}
}

func (r *recurrent) backward(e *kernel.Engine) {
	hidden, slopes := top(r.out.value, r.out.units()), top(r.out.slope, r.out.units())
	last := hidden.Cols - r.batch
	for from := last; from >= 0; from -= r.batch {
		r.cell.backward(from, from+r.batch)
		if from > 0 {
			e.TMulAdd(columns(slopes, from-r.batch, from), r.feedback.value, columns(r.sums.slope, from, from+r.batch))
		}
	}
	e.MulT(r.feedback.gradient, columns(r.sums.slope, r.batch, hidden.Cols), columns(hidden, 0, last))
	r.propagate(e, r.sums.slope)
}

// elman is the plain cell: the output is the tanh of the sum.
type elman struct{ sums, out signal }

func (c elman) forward(from, to int) {
	for unit := range c.out.units() {
		tanh(c.out.value.Row(unit)[from:to], c.sums.value.Row(unit)[from:to])
	}
}

func (c elman) backward(from, to int) {
	for unit := range c.out.units() {
		bySum, byOut := c.sums.slope.Row(unit)[from:to], c.out.slope.Row(unit)[from:to]
		for i, h := range c.out.value.Row(unit)[from:to] {
			bySum[i] = byOut[i] * (1 - h*h)
		}
	}
}

// The sums of a gated cell, a row for each, unit after unit.
const (
	inputGate = iota
	forgetGate
	outputGate
	candidate
	gates
)

// gated is the cell of an LSTM. It leaves the gates' values in place of their sums.
type gated struct {
	sums, out signal
	memory    kernel.Matrix // one step later than the rest, after a step of zeros
	squashed  kernel.Matrix // the tanh of the memory
	carried   kernel.Matrix // the slope by the memory, from the step after
}

func newGated(sums, out signal, batch int) *gated {
	units, width := out.units(), out.value.Cols
	return &gated{
		sums: sums, out: out,
		memory:   kernel.NewMatrix(units, batch+width),
		squashed: kernel.NewMatrix(units, width),
		carried:  kernel.NewMatrix(units, batch),
	}
}

func gatesOf(m kernel.Matrix, unit, from, to int) (input, forget, output, fresh []float64) {
	row := func(gate int) []float64 { return m.Row(gates*unit + gate)[from:to] }
	return row(inputGate), row(forgetGate), row(outputGate), row(candidate)
}

func (c *gated) forward(from, to int) {
	for unit := range c.out.units() {
		input, forget, output, fresh := gatesOf(c.sums.value, unit, from, to)
		logistic(input, input)
		if from > 0 { // the first step has nothing to forget
			logistic(forget, forget)
		}
		logistic(output, output)
		tanh(fresh, fresh)
		before, memory := c.memory.Row(unit)[from:to], c.memory.Row(unit)[to:][:to-from]
		for i := range memory {
			memory[i] = forget[i]*before[i] + input[i]*fresh[i]
		}
		squashed, out := c.squashed.Row(unit)[from:to], c.out.value.Row(unit)[from:to]
		tanh(squashed, memory)
		for i, s := range squashed {
			out[i] = output[i] * s
		}
	}
}

func (c *gated) backward(from, to int) {
	if to == c.out.value.Cols {
		clear(c.carried.Data)
	}
	for unit := range c.out.units() {
		input, forget, output, fresh := gatesOf(c.sums.value, unit, from, to)
		byInput, byForget, byOutput, byFresh := gatesOf(c.sums.slope, unit, from, to)
		byOut, carried := c.out.slope.Row(unit)[from:to], c.carried.Row(unit)[:to-from]
		for i, s := range c.squashed.Row(unit)[from:to] {
			passed := byOut[i] * output[i]
			byOutput[i] = passed * s * (1 - output[i])
			carried[i] += passed * (1 - s*s)
		}
		for i, g := range fresh {
			passed := carried[i] * input[i]
			byInput[i], byFresh[i] = passed*g*(1-input[i]), passed*(1-g*g)
		}
		for i, before := range c.memory.Row(unit)[from:to] {
			carried[i] *= forget[i]
			byForget[i] = carried[i] * before * (1 - forget[i])
		}
	}
}
