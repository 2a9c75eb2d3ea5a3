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
	recency = 2
)

// adam is the optimiser of Kingma and Ba, on the loss plus penalty/2 times the squares of the weights.
// What it has learnt is a running average of the weights. That removes the noise of the last batches as a falling
// rate would, but needs no plan of when training will stop.
type adam struct {
	rate, penalty float64
	steps         float64
	first, second parameters
	average       parameters
}

func newAdam(p parameters, rate, penalty float64) *adam {
	a := &adam{rate: rate, penalty: penalty}
	for _, m := range p {
		a.first = append(a.first, kernel.NewMatrix(m.Rows, m.Cols))
		a.second = append(a.second, kernel.NewMatrix(m.Rows, m.Cols))
		a.average = append(a.average, m.Clone())
	}
	return a
}

// step moves the weights, and spoils their gradients.
func (a *adam) step(all []weights) {
	a.steps++
	rate := a.rate * math.Sqrt(1-math.Pow(secondKept, a.steps)) / (1 - math.Pow(firstKept, a.steps))
	newest, penalty := (recency+1)/(recency+a.steps), a.penalty
	for k, w := range all {
		for i := range w.value.Rows {
			values := w.value.Row(i)
			first, second := a.first[k].Row(i)[:len(values)], a.second[k].Row(i)[:len(values)]
			average := a.average[k].Row(i)[:len(values)]
			gradient := w.gradient.Row(i)[:len(values)]
			if last := len(values) - 1; w.biased {
				gradient[last] -= penalty * values[last] // a bias is free
			}
			for j, g := range gradient {
				g += penalty*values[j] + trickle
				m, v := firstKept*first[j]+(1-firstKept)*g, secondKept*second[j]+(1-secondKept)*g*g
				// The size of a step needs few digits, and a short root and quotient take half as long.
				move := float32(m) / (float32(math.Sqrt(float64(float32(v)))) + leastSpread)
				value := values[j] - rate*float64(move)
				first[j], second[j], values[j] = m, v, value
				average[j] += newest * (value - average[j])
			}
		}
	}
}
