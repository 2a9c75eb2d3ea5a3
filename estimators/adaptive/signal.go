package adaptive

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// typicalSize stands in for the size of a missing return, in volatilities.
const typicalSize = 0.8

// signal holds one series after another, each periods × assets.
type signal struct {
	*fit
	rows, squares kernel.Matrix // squares are of the residuals
	volatility    []float64
}

func (f *fit) newSignal(squares kernel.Matrix) signal {
	s := signal{f, f.Zeros(squares.Rows, squares.Cols), squares, make([]float64, squares.Cols)}
	for i, v := range f.variance {
		s.volatility[i] = math.Sqrt(v)
	}
	return s
}

func (s signal) eachPeriod(do func(row, returns, squares []float64)) {
	s.eachRow(s.rows.Rows, s.rows.Cols, func(t int) { do(s.rows.Row(t), s.returns.Row(t), s.squares.Row(t)) })
}

// takeSizes takes the size of each residual.
func (s signal) takeSizes() {
	s.eachPeriod(func(row, returns, squares []float64) {
		for i, y := range returns {
			if row[i] = math.Sqrt(squares[i]); math.IsNaN(y) {
				row[i] *= typicalSize
			}
		}
	})
}

// relateSizes turns the sizes into squares, against the period's typical one.
func (s signal) relateSizes() {
	s.eachPeriod(func(row, _, squares []float64) {
		typical := floats.Sum(row) / float64(len(row))
		floats.ScaleTo(row, 1/(typical*typical), squares)
	})
}

// takeTotals takes the size of each whole return.
func (s signal) takeTotals() {
	const least = 0.1 // in volatilities
	s.eachPeriod(func(row, returns, _ []float64) {
		for i, y := range returns {
			if row[i] = math.Abs(y) + least*s.volatility[i]; math.IsNaN(y) {
				row[i] = (typicalSize + least) * s.volatility[i]
			}
		}
	})
}

// takeSigned takes each return, in volatilities.
func (s signal) takeSigned() {
	inverse := make([]float64, len(s.volatility))
	for i, v := range s.volatility {
		inverse[i] = 1 / v
	}
	s.eachPeriod(func(row, returns, _ []float64) {
		for i, y := range returns {
			if row[i] = y * inverse[i]; math.IsNaN(y) {
				row[i] = 0
			}
		}
	})
}
