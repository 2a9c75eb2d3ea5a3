package network

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	firstKept, secondKept = 0.9, 0.999 // of Adam's moments, at each step
	leastSpread           = 1e-8

	// trickle is added to every gradient, or the moments of a silent unit would fade into subnormal numbers, on which
	// some CPUs are a hundred times slower.
	trickle = 1e-15

	// recency weighs step t by about t^recency in the average of the weights.
	recency = 3
)

// adam is the optimiser of Kingma and Ba, with weight decay apart from the gradient, as in Loshchilov and Hutter.
// What it has learnt is a running average of the weights. That removes the noise of the last batches as a falling
// rate would, but needs no plan of when training will stop.
type adam struct {
	rate, decay   float64
	steps         float64
	first, second parameters
	average       parameters
}

func newAdam(p parameters, rate, decay float64) *adam {
	a := &adam{rate: rate, decay: decay}
	for _, m := range p {
		a.first = append(a.first, kernel.NewMatrix(m.Rows, m.Cols))
		a.second = append(a.second, kernel.NewMatrix(m.Rows, m.Cols))
		a.average = append(a.average, m.Clone())
	}
	return a
}

func (a *adam) step(all []weights) {
	a.steps++
	rate := a.rate * math.Sqrt(1-math.Pow(secondKept, a.steps)) / (1 - math.Pow(firstKept, a.steps))
	newest, kept := (recency+1)/(recency+a.steps), 1/(1+a.rate*a.decay)
	for k, w := range all {
		for i := range w.value.Rows {
			values := w.value.Row(i)
			first, second := a.first[k].Row(i)[:len(values)], a.second[k].Row(i)[:len(values)]
			average := a.average[k].Row(i)[:len(values)]
			if w.biased {
				values[len(values)-1] /= kept // a bias does not decay
			}
			for j, g := range w.gradient.Row(i)[:len(values)] {
				g += trickle
				m, v := firstKept*first[j]+(1-firstKept)*g, secondKept*second[j]+(1-secondKept)*g*g
				// The size of a step needs few digits, and a short root and quotient take half as long.
				move := float32(m) / (float32(math.Sqrt(float64(float32(v)))) + leastSpread)
				value := kept*values[j] - rate*float64(move)
				first[j], second[j], values[j] = m, v, value
				average[j] += newest * (value - average[j])
			}
		}
	}
}
