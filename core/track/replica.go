package track

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// replica is the portfolio of all assets that is most like the index today.
type replica struct {
	weights []float64 // they sum to 1
	misses  []float64 // in each past period: its return over the index's
	drifts  bool      // the index lets its weights drift with prices
	doubts  []float64 // the variance of each weight's estimate
}

// replicate estimates the index's present weights. An index of market values is a portfolio that hardly trades, so
// the regression on drifting weights is nearly exact, where that on constant ones finds a blur of past weights.
// The kind that fits better under the first prior goes on.
func replicate(ctx context.Context, e *kernel.Engine, p Problem, h past) (replica, error) {
	// More than the fewest rounds pay only on the way to an exact fit, which too many assets rule out.
	const fewestRounds, mostRounds, settled = 3, 15, 0.7
	exactable := h.active.Cols <= h.active.Rows
	best := newEstimate(e, h, h.presence(p, false))
	if drifting := newEstimate(e, h, h.presence(p, true)); drifting.validated() < best.validated() {
		best, drifting.drifts = drifting, true
	}
	for round, before := 1, 0.0; round < mostRounds; round++ {
		if err := ctx.Err(); err != nil {
			return replica{}, err
		}
		if round >= fewestRounds && (!exactable || best.noise > settled*before) {
			break
		}
		before = best.noise
		best.prior.refine(best.mean, best.variance)
		if !best.solve() {
			break
		}
	}
	return best.replica, nil
}

// keep takes the assets that are gone out of the replica, unless they are most of it.
func (r replica) keep(alive []bool) {
	kept := slices.Clone(r.weights)
	for i := range kept {
		if !alive[i] {
			kept[i] = 0
		}
	}
	if total := sum(kept); total > 0.5 {
		floats.ScaleTo(r.weights, 1/total, kept)
	}
}

// estimate is the Bayesian regression 0 = Σᵢ bᵢ·presenceₜᵢ·activeₜᵢ + noise. A last row sets the scale:
// the mean of Σᵢ bᵢ·presenceₜᵢ is 1. With Σ b = 1 instead, an asset with no past would be a perfect replica.
type estimate struct {
	replica
	engine   *kernel.Engine
	past     past
	presence kernel.Matrix
	prior    *prior

	rows, gram     kernel.Matrix // the gram is formed only if there are fewer assets than rows
	noise, freedom float64       // its variance; the degrees of freedom of the fit
	mean, variance []float64
}

// budgetRow is the size of the last row's elements, beside columns of mean square norm 1.
const budgetRow = 10

func newEstimate(e *kernel.Engine, h past, presence kernel.Matrix) *estimate {
	n, m := h.active.Rows, h.active.Cols
	s := &estimate{
		weights: filled(m, 1/float64(m)), misses: make([]float64, n), doubts: make([]float64, m),
		engine: e, past: h, presence: presence, prior: newPrior(m), rows: kernel.NewMatrix(n+1, m),
		noise: 0.3 / float64(m*n), mean: make([]float64, m), variance: make([]float64, m),
	}
	squares := math.SmallestNonzeroFloat64
	for t, weight := range h.weights {
		row := floats.ScaleTo(s.rows.Row(t), math.Sqrt(weight), h.active.Row(t))
		floats.Mul(row, presence.Row(t))
		squares += kernel.Dot(row, row) / float64(m)
	}
	floats.Scale(1/math.Sqrt(squares), s.rows.Data)
	for t, weight := range h.weights {
		floats.AddScaled(s.rows.Row(n), budgetRow*weight, presence.Row(t))
	}
	if m <= n {
		s.gram = kernel.NewMatrix(m, m)
		e.TMulAdd(s.gram, s.rows, s.rows)
	}
	s.solve()
	return s
}

// validated returns the error of generalised cross-validation, but for a constant factor.
func (s *estimate) validated() float64 {
	total := 0.0
	for t, miss := range s.misses {
		total += s.past.weights[t] * miss * miss
	}
	return total / (s.spare() * s.spare())
}

// spare returns the degrees of freedom that the fit leaves.
func (s *estimate) spare() float64 { return max(float64(len(s.misses))-s.freedom, 1) }

// solve finds the posterior under the prior's present Gaussian stand-in, and from it the noise.
// If rounding prevents that, it reports so and leaves the replica as it was.
func (s *estimate) solve() bool {
	posterior := s.byPeriods
	if s.gram.Rows > 0 {
		posterior = s.byAssets
	}
	if !posterior() || !(sum(s.mean) > 0) {
		return false
	}
	floats.ScaleTo(s.weights, 1/sum(s.mean), s.mean)
	copy(s.doubts, s.variance)
	s.freedom = float64(len(s.mean)-1) - kernel.Dot(s.variance, s.prior.precision)
	squares, then := 0.0, make([]float64, len(s.weights))
	for t := range s.misses {
		floats.MulTo(then, s.weights, s.presence.Row(t))
		s.misses[t] = kernel.Dot(then, s.past.active.Row(t)) / max(sum(then), 0.01)
		miss := kernel.Dot(s.mean, s.rows.Row(t))
		squares += miss * miss
	}
	const least = 1e-13 // keeps twin assets apart when the fit is exact
	s.noise = max(squares/s.spare(), least)
	return true
}

func (s *estimate) byAssets() bool {
	inverse, pull := s.gram.Clone(), make([]float64, len(s.mean))
	for i, precision := range s.prior.precision {
		inverse.Row(i)[i] += s.noise * precision
		pull[i] = s.noise*s.prior.pull[i] + budgetRow*s.rows.At(s.rows.Rows-1, i)
	}
	if math.IsNaN(s.engine.Invert(inverse)) {
		return false
	}
	for i := range s.mean {
		s.mean[i], s.variance[i] = kernel.Dot(inverse.Row(i), pull), s.noise*inverse.At(i, i)
	}
	return true
}

// byPeriods is byAssets through Woodbury's identity.
func (s *estimate) byPeriods() bool {
	n, m := s.rows.Rows, s.rows.Cols
	spread, work, inverse := kernel.NewMatrix(1, m), kernel.NewMatrix(n, m), kernel.NewMatrix(n, n)
	for i, precision := range s.prior.precision {
		spread.Data[i], s.mean[i] = 1/precision, s.prior.pull[i]/precision
	}
	s.engine.ScaleColumns(work, s.rows, spread)
	s.engine.Gram(inverse, work, s.rows)
	surprise := make([]float64, n)
	surprise[n-1] = budgetRow
	for t := range n {
		inverse.Row(t)[t] += s.noise
		surprise[t] -= kernel.Dot(s.rows.Row(t), s.mean)
	}
	if math.IsNaN(s.engine.Invert(inverse)) {
		return false
	}
	s.engine.Mul(work, inverse, s.rows)
	seen, step := kernel.NewMatrix(1, m), make([]float64, m)
	s.engine.ColumnDots(seen, work, s.rows)
	for t, by := range surprise {
		floats.AddScaled(step, by, work.Row(t))
	}
	for i, v := range spread.Row(0) {
		s.mean[i] += v * step[i]
		s.variance[i] = v * max(1-v*seen.Data[i], 1e-12)
	}
	return true
}
