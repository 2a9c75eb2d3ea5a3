package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
)

// trial is a network with random weights, on a batch of random samples that does not fill its last lane.
type trial struct {
	shape      shape
	parameters parameters
	samples    samples
	network    *network
}

func newTrial(s shape) trial {
	const count = 11
	rng := rand.New(rand.NewPCG(1, 2))
	t := trial{shape: s, parameters: s.initial(rng)}
	for _, m := range t.parameters {
		for i := range m.Rows {
			for j := range m.Cols {
				m.Set(i, j, 0.5*rng.NormFloat64())
			}
		}
	}
	t.samples = samples{features: s.features, steps: s.steps, rows: inOrder(count * s.steps)}
	for range count * s.steps * s.features {
		t.samples.table = append(t.samples.table, float32(rng.NormFloat64()))
	}
	for range count {
		t.samples.targets = append(t.samples.targets, rng.NormFloat64())
	}
	b := s.newBatch(count)
	b.fill(t.samples, inOrder(count))
	t.network = s.bind(t.parameters, b)
	return t
}

func eachShape(t *testing.T, test func(*testing.T, trial)) {
	for _, s := range []shape{
		{kind: Dense, features: 5, layers: 1, units: 3, steps: 1},
		{kind: Dense, features: 7, layers: 3, units: 8, steps: 1},
		{kind: Elman, features: 2, layers: 1, units: 3, steps: 1},
		{kind: Elman, features: 8, layers: 2, units: 7, steps: 4},
		{kind: LSTM, features: 2, layers: 1, units: 3, steps: 1},
		{kind: LSTM, features: 3, layers: 2, units: 4, steps: 8},
	} {
		t.Run(fmt.Sprintf("%+v", s), func(t *testing.T) { test(t, newTrial(s)) })
	}
}

// textbook computes one sample's output a number at a time, with the library's tanh and exp.
func (t trial) textbook(sample int) float64 {
	weigh := func(m kernel.Matrix, row int, x []float64) (sum float64) {
		for j, v := range append(x[:len(x):len(x)], 1)[:m.Cols] {
			sum += m.At(row, j) * v
		}
		return sum
	}
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	sequence := make([][]float64, t.shape.steps)
	for step := range sequence {
		for _, v := range t.samples.row(int32(sample*t.shape.steps + step)) {
			sequence[step] = append(sequence[step], float64(v))
		}
	}
	for l := range t.shape.layers {
		h, memory := make([]float64, t.shape.units), make([]float64, t.shape.units)
		for step, x := range sequence {
			sum := func(row int) float64 { return weigh(t.parameters[2*l], row, x) + weigh(t.parameters[2*l+1], row, h) }
			next := make([]float64, len(h))
			for u := range next {
				switch t.shape.kind {
				case Dense:
					next[u] = max(0, weigh(t.parameters[l], u, x))
				case Elman:
					next[u] = math.Tanh(sum(u))
				case LSTM:
					memory[u] = sigmoid(sum(4*u+1))*memory[u] + sigmoid(sum(4*u))*math.Tanh(sum(4*u+3))
					next[u] = sigmoid(sum(4*u+2)) * math.Tanh(memory[u])
				}
			}
			h, sequence[step] = next, next
		}
	}
	return weigh(t.parameters[len(t.parameters)-1], 0, sequence[len(sequence)-1])
}

func TestOutputsAreTheTextbooks(t *testing.T) {
	eachShape(t, func(t *testing.T, trial trial) {
		for i, got := range trial.network.forward(kernel.New(1))[:trial.samples.count()] {
			if want := trial.textbook(i); !(math.Abs(got-want) < 1e-5) {
				t.Errorf("sample %d gives %v, want %v", i, got, want)
			}
		}
	})
}

func TestGradientsMatchCentralDifferences(t *testing.T) {
	eachShape(t, func(t *testing.T, trial trial) {
		const step = 1e-6
		e, targets := kernel.New(1), trial.samples.targets
		loss := func() (sum float64) {
			for i, output := range trial.network.forward(e)[:len(targets)] {
				sum += (output - targets[i]) * (output - targets[i])
			}
			return sum / float64(2*len(targets))
		}
		for range 2 { // nothing may carry over from one batch to the next
			trial.network.differentiate(e, targets)
		}
		for k, w := range trial.network.weights {
			for i := range w.value.Rows {
				for j, v := range w.value.Row(i) {
					w.value.Set(i, j, v+step)
					above := loss()
					w.value.Set(i, j, v-step)
					want := (above - loss()) / (2 * step)
					w.value.Set(i, j, v)
					if got := w.gradient.At(i, j); !(math.Abs(got-want) < 2e-6*(1+math.Abs(want))) {
						t.Fatalf("weights %d, (%d, %d): the gradient is %v, want %v", k, i, j, got, want)
					}
				}
			}
		}
	})
}

func TestTanhIsCloseAndBounded(t *testing.T) {
	xs := []float64{-1e300, 1e300}
	for x := -10.0; x < 10; x += 1e-3 {
		xs = append(xs, x)
	}
	got := make([]float64, len(xs))
	tanh(got, xs)
	for i, x := range xs {
		if !(math.Abs(got[i]-math.Tanh(x)) < 7e-6 && math.Abs(got[i]) <= 1) {
			t.Fatalf("tanh(%v) = %v, want %v", x, got[i], math.Tanh(x))
		}
	}
}

// Under a constant gradient, each of Adam's steps is the rate.
func TestAdamStepsDecaysAndAverages(t *testing.T) {
	const rate, decay = 0.1, 2.0
	w := weights{value: kernel.NewMatrix(1, 2), gradient: kernel.NewMatrix(1, 2), biased: true}
	copy(w.value.Row(0), []float64{3, 1})
	copy(w.gradient.Row(0), []float64{7, -0.2})
	a := newAdam(parameters{w.value}, rate, decay)
	a.step([]weights{w})
	a.step([]weights{w})
	first := 3/(1+rate*decay) - rate
	second := first/(1+rate*decay) - rate
	got := []float64{w.value.At(0, 0), w.value.At(0, 1), a.average[0].At(0, 0)}
	for i, want := range []float64{second, 1 + 2*rate, (first + 4*second) / 5} {
		if !(math.Abs(got[i]-want) < 1e-6) {
			t.Errorf("of the weight, the bias and the average, number %d is %v, want %v", i, got[i], want)
		}
	}
}
