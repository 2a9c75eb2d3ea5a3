package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	rt "hyfa.dev/hyfa/internal/risktest"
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
		{kind: Elman, features: 8, layers: 2, units: 7, steps: 4, fade: 0.7},
		{kind: LSTM, features: 2, layers: 1, units: 3, steps: 1},
		{kind: LSTM, features: 3, layers: 2, units: 4, steps: 8, fade: 1},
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
			sequence[step] = append(sequence[step], float64(v)*math.Pow(t.shape.fade, float64(t.shape.steps-1-step)))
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
			if want := trial.textbook(i); !(math.Abs(got-want) < 1e-6) {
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
		var shards [2]*network
		for k := range shards {
			b := trial.shape.newBatch(len(targets))
			shards[k] = trial.shape.bind(trial.parameters, b)
			for _, chosen := range [][]int32{inOrder(len(targets)), part(inOrder(len(targets)), k, len(shards))} {
				b.fill(trial.samples, chosen) // nothing may carry over from the first batch to the second
				shards[k].differentiate(e, b.targets, len(targets))
			}
		}
		shards[0].add(shards[1])
		for k, w := range shards[0].weights {
			for i := range w.value.Rows {
				for j, v := range w.value.Row(i) {
					w.value.Set(i, j, v+step)
					above := loss()
					w.value.Set(i, j, v-step)
					want := (above - loss()) / (2 * step)
					w.value.Set(i, j, v)
					if got := w.gradient.At(i, j); !(math.Abs(got-want) < 5e-5*(1+math.Abs(want))) {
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
		if !(math.Abs(got[i]-math.Tanh(x)) < 3e-7 && math.Abs(got[i]) <= 1) {
			t.Fatalf("tanh(%v) = %v, want %v", x, got[i], math.Tanh(x))
		}
	}
}

// The expected weights follow algorithm 1 of Kingma and Ba.
func TestAdamStepsPenalisesAndAverages(t *testing.T) {
	const rate, penalty = 0.1, 2.0
	w := weights{value: kernel.NewMatrix(1, 2), gradient: kernel.NewMatrix(1, 2), biased: true}
	want := []float64{3, 1} // a weight and a bias
	copy(w.value.Row(0), want)
	a := newAdam(parameters{w.value}, rate, penalty)
	var m, v, sum [2]float64
	for k, gradient := range [][]float64{{7, -0.2}, {-9, -0.5}, {1, 3}} {
		copy(w.gradient.Row(0), gradient)
		a.step([]weights{w})
		gradient[0] += penalty * want[0]
		step := float64(k + 1)
		for j, g := range gradient {
			m[j], v[j] = 0.9*m[j]+0.1*g, 0.999*v[j]+0.001*g*g
			want[j] -= rate * m[j] / (1 - math.Pow(0.9, step)) / math.Sqrt(v[j]/(1-math.Pow(0.999, step)))
			sum[j] += step * (step + 1) * want[j]
		}
	}
	for j := range want {
		rt.Near(t, "the last value", w.value.At(0, j), want[j], 1e-6)
		rt.Near(t, "the average", a.average[0].At(0, j), sum[j]/(2+6+12), 1e-6)
	}
}
