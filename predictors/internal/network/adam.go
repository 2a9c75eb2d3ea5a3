package network

import (
	"math"

	"gonum.org/v1/gonum/floats"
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
	moments       []moments // for each weight, row after row
	average       parameters
}

// moments are those of one gradient. The size of a step needs few digits, and a short root and quotient take half as
// long.
type moments struct{ first, second float32 }

func newAdam(p parameters, rate, penalty float64) *adam {
	a := &adam{rate: rate, penalty: penalty}
	for _, m := range p {
		a.moments = append(a.moments, make([]moments, m.Rows*m.Cols)...)
		a.average = append(a.average, m.Clone())
	}
	return a
}

// step moves the weights, and spoils their gradients.
func (a *adam) step(all []weights) {
	a.steps++
	rate := a.rate * math.Sqrt(1-math.Pow(secondKept, a.steps)) / (1 - math.Pow(firstKept, a.steps))
	newest, moments := (recency+1)/(recency+a.steps), a.moments
	for k, w := range all {
		for i := range w.value.Rows {
			values, gradient := w.value.Row(i), w.gradient.Row(i)
			if last := len(values) - 1; w.biased {
				gradient[last] -= a.penalty * values[last] // a bias is free
			}
			descend(values, gradient, moments, rate, a.penalty)
			moments = moments[len(values):]
			average := a.average[k].Row(i)
			floats.Scale(1-newest, average)
			floats.AddScaled(average, newest, values)
		}
	}
}

func descend(values, gradient []float64, moments []moments, rate, penalty float64) {
	gradient, moments = gradient[:len(values)], moments[:len(values)]
	for j, value := range values {
		g, m := float32(gradient[j]+penalty*value)+trickle, &moments[j]
		first, second := firstKept*m.first+(1-firstKept)*g, secondKept*m.second+(1-secondKept)*g*g
		m.first, m.second = first, second
		values[j] = value - rate*float64(first/(float32(math.Sqrt(float64(second)))+leastSpread))
	}
}
