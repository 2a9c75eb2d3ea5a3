// Package network is the engine of the neural predictors: feed-forward and recurrent networks, alone or in an
// ensemble, trained by Adam on the squared error.
package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// Kind is a kind of hidden layer.
type Kind int

// The kinds of hidden layer.
const (
	Dense Kind = iota // of rectified linear units
	Elman             // recurrent, of tanh units
	LSTM
)

// shape is an architecture: hidden layers of one kind and size, and a linear output that reads their last step.
type shape struct {
	kind                           Kind
	features, layers, units, steps int
	fade                           float64 // the features of lag k are multiplied by fade^k
}

// work is about the multiply-adds that one network takes to read the samples.
func (s shape) work(of samples) int {
	const activation = 32 // takes as long as so many
	sums, inputs := s.units, s.features+(s.layers-1)*s.units
	if s.kind != Dense {
		inputs += s.layers * s.units
	}
	if s.kind == LSTM {
		sums *= gates
	}
	return len(of.rows) * sums * (inputs + s.layers*activation)
}

// parameters are the values of a network's weights, in the order of its layers.
type parameters []kernel.Matrix

// initial draws the weights that training starts from: uniform, with the variance that gives a sum the size of its
// terms. Those of the output are 0, so what is not learnt is forecast as the mean.
func (s shape) initial(rng *rand.Rand) parameters {
	draw := func(rows, inputs, biases int) kernel.Matrix {
		m, limit := kernel.NewMatrix(rows, inputs+biases), math.Sqrt(3/float64(max(inputs, 1)))
		for i := range rows {
			for j := range inputs {
				m.Set(i, j, limit*(2*rng.Float64()-1))
			}
		}
		return m
	}
	var p parameters
	inputs := s.features
	for range s.layers {
		switch s.kind {
		case Dense:
			p = append(p, draw(s.units, inputs, 1))
		case Elman:
			input := draw(s.units, inputs, 1)
			for unit := range s.units {
				input.Set(unit, inputs, 1.5*(2*rng.Float64()-1)) // about 0, tanh is odd and slow to learn a hump
			}
			p = append(p, input, draw(s.units, s.units, 0))
		case LSTM:
			p = append(p, draw(gates*s.units, inputs, 1), draw(gates*s.units, s.units, 0))
		}
		inputs = s.units
	}
	return append(p, kernel.NewMatrix(1, inputs+1))
}

// network is the room in which parameters meet batches. It serves one goroutine.
type network struct {
	layers  []layer
	weights []weights // in the order of the parameters
	hidden  []signal
	out     signal
	squares float64 // of the errors on the batch that was last differentiated
}

// bind returns a network that reads the batch, and shares the parameters.
func (s shape) bind(p parameters, b *batch) *network {
	n := &network{out: newSignal(1, b.size)}
	next := func(biased bool) weights {
		value := p[len(n.weights)]
		n.weights = append(n.weights, weights{value, kernel.NewMatrix(value.Rows, value.Cols), biased})
		return n.weights[len(n.weights)-1]
	}
	in, width := signal{value: b.features}, s.steps*b.size
	for range s.layers {
		input, out := affine{next(true), in}, newSignal(s.units, width)
		if s.kind == Dense {
			n.layers = append(n.layers, &dense{affine: input, out: out, rectified: true})
		} else {
			sums := signal{value: newSheet(input.value.Rows, width), slope: newSheet(input.value.Rows, width)}
			r := &recurrent{affine: input, feedback: next(false), cell: elman{sums, out}, out: out, sums: sums, batch: b.size}
			if s.kind == LSTM {
				r.cell = newGated(sums, out, b.size)
			}
			n.layers = append(n.layers, r)
		}
		in, n.hidden = out, append(n.hidden, out)
	}
	n.layers = append(n.layers, &dense{affine: affine{next(true), in.columns(width-b.size, width)}, out: n.out})
	return n
}

// forward returns the output for each sample of the batch, which is good until the next call.
func (n *network) forward(e *kernel.Engine) []float64 {
	for _, l := range n.layers {
		l.forward(e)
	}
	return n.out.value.Row(0)
}

// differentiate sets the gradients of half the squared errors on the batch's first samples, which have the given
// targets, over count.
func (n *network) differentiate(e *kernel.Engine, targets []float64, count int) {
	outputs, slopes, share, squares := n.forward(e), n.out.slope.Row(0), 1/float64(count), 0.0
	for i, target := range targets {
		miss := outputs[i] - target
		slopes[i], squares = share*miss, squares+miss*miss
	}
	n.squares = squares
	clear(slopes[len(targets):])
	for _, s := range n.hidden {
		clear(s.slope.Data)
	}
	for _, l := range slices.Backward(n.layers) {
		l.backward(e)
	}
}

// add adds another network's gradients and errors to its own.
func (n *network) add(other *network) {
	n.squares += other.squares
	for k, w := range n.weights {
		floats.Add(w.gradient.Data, other.weights[k].gradient.Data)
	}
}
