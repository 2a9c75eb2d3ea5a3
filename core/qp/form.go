package qp

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// form is a Problem as the solver needs it. Its dual variables are those of k factors, then those of the limits:
// first the linear ones, scaled to a largest coefficient of 1, then the distances.
type form struct {
	engine *kernel.Engine
	n, k   int

	rows       kernel.Matrix // F, then the linear limits
	covariance *mat.SymDense // Fᵀ·F, if it was given
	centered   []float64     // F·center

	center, linear, lower, upper []float64
	specific, volatility         []float64

	floor, ceiling []float64 // of each limit
	names          []string
	distances      []Distance

	// The scales that do not depend on the weights.
	unit          float64 // a guess at ‖w‖₁
	costs         float64 // of all distances
	steepest      float64 // the most that they and the linear term add to a slope
	wildest       float64 // the highest volatility
	leastExposure float64 // the centre's volatility before any cancellation, and a little more
}

func newForm(e *kernel.Engine, p Problem) (*form, error) {
	rows, err := loadings(e, p.Risk, len(p.Limits))
	if err != nil {
		return nil, err
	}
	n, k := rows.Cols, rows.Rows-len(p.Limits)
	f := &form{
		engine: e, n: n, k: k, rows: rows, covariance: p.Risk.Covariance, centered: vector(k),
		center: vector(n), linear: orAll(p.Linear, n, 0), volatility: vector(n), specific: p.Risk.Specific,
		lower: orAll(p.Lower, n, math.Inf(-1)), upper: orAll(p.Upper, n, math.Inf(1)),
	}
	if f.covariance != nil {
		f.specific = make([]float64, n)
	}
	copy(f.center, p.Center)
	e.MulT(asRow(f.centered), asRow(f.center), f.factors())
	e.ColumnDots(asRow(f.volatility), f.factors(), f.factors())
	for i, common := range f.volatility {
		f.volatility[i] = math.Sqrt(common + f.specific[i])
	}
	if !allowed(sumAbs(f.volatility), 0) {
		return nil, errors.New("the risk model's exposures are not all finite")
	}
	for j, l := range p.Limits {
		scale := 1.0
		if most := maxAbs(l.Coefficients); most > 0 {
			scale = 1 / most
			floats.ScaleTo(rows.Row(k+j), scale, l.Coefficients)
		}
		f.addLimit(l.Name, l.Lower*scale, l.Upper*scale)
	}
	for _, d := range p.Distances {
		d.From = orAll(d.From, n, 0)
		f.distances, f.costs = append(f.distances, d), f.costs+d.Cost
		f.addLimit(d.Name, math.Inf(-1), d.Max)
	}
	f.unit, f.steepest, f.wildest = f.guessSize(), f.costs+maxAbs(f.linear), maxAbs(f.volatility)
	for i, volatility := range f.volatility {
		f.leastExposure += volatility * (math.Abs(f.center[i]) + 1e-3*f.unit/float64(n))
	}
	return f, nil
}

func (f *form) addLimit(name string, floor, ceiling float64) {
	f.names, f.floor, f.ceiling = append(f.names, name), append(f.floor, floor), append(f.ceiling, ceiling)
}

func (f *form) factors() kernel.Matrix { return f.rows.Slice(0, f.k) }

// bound returns the side of limit j that a multiplier of the given sign presses on.
func (f *form) bound(j int, multiplier float64) float64 {
	if multiplier > 0 {
		return f.ceiling[j]
	}
	return f.floor[j]
}

// guessSize returns the size that the problem demands of a portfolio or, if it demands none, one that it allows.
func (f *form) guessSize() float64 {
	const rounding = 1e-14 // of a zero that was computed; nobody counts weights in so large a unit
	demanded, forced, room, wanted := sumAbs(f.center), 0.0, 0.0, 0.0
	for i, lower := range f.lower {
		forced += math.Abs(clamp(0, lower, f.upper[i]))
		room += f.upper[i] - lower
		if volatility := f.volatility[i]; volatility > 0 {
			wanted += math.Abs(f.linear[i]) / (volatility * volatility)
		}
	}
	for j, floor := range f.floor {
		demanded = max(demanded, math.Abs(clamp(0, floor, f.ceiling[j])))
	}
	for _, d := range f.distances {
		demanded = max(demanded, sumAbs(d.From))
	}
	if demanded = max(demanded, forced); demanded > rounding {
		return demanded
	}
	widest := 0.0
	for _, bound := range slices.Concat(f.floor, f.ceiling) {
		if !math.IsInf(bound, 0) {
			widest = max(widest, math.Abs(bound))
		}
	}
	guess := 1.0 // too little costs steps, but too much would cost accuracy
	for _, size := range []float64{room, wanted, widest} {
		if size > rounding {
			guess = min(guess, size)
		}
	}
	return guess
}

// measure sets values to F·(w−center), then the value of each limit. Both must come from vector.
func (f *form) measure(values, w []float64) {
	f.engine.MulT(asRow(values[:f.rows.Rows]), asRow(w), f.rows)
	floats.Sub(values[:f.k], f.centered)
	for d, distance := range f.distances {
		values[f.rows.Rows+d] = apart(w, distance.From)
	}
}

// combine sets slopes, which must come from vector, to the sum of the rows from, …, to−1, weighted by their duals.
func (f *form) combine(slopes, duals []float64, from, to int) {
	weights := vector(to - from)
	copy(weights, duals[from:to])
	f.engine.Mul(asRow(slopes), asRow(weights), f.rows.Slice(from, to))
}
