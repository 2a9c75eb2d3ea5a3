package score

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Mean is the mean of a series that may be autocorrelated.
type Mean struct {
	Value   float64
	Stderr  float64 // Newey-West; NaN for fewer than two values
	Freedom float64 // the degrees of freedom of Stderr
}

// MeanOf estimates the error with Bartlett weights 1 − lag/S, where S = ⌊√n⌋. Differences between risk models last
// for months, which the customary handful of lags would miss; few degrees of freedom are the price.
func MeanOf(x []float64) Mean { return MeanOver(x, int(math.Sqrt(float64(len(x))))) }

// MeanOver is [MeanOf] with S = width, which is one more than the number of lags, and less than n.
func MeanOver(x []float64, width int) Mean {
	m := Mean{Stderr: math.NaN()}
	for _, value := range x { // gonum's sum rounds by the slice's alignment
		m.Value += value
	}
	m.Value /= float64(len(x))
	if len(x) < 2 {
		return m
	}
	// The weighted sum of autocovariances equals the mean square of the sums over a sliding window of S.
	var window, squares float64
	for t := range len(x) + width - 1 {
		if t < len(x) {
			window += x[t] - m.Value
		}
		if t >= width {
			window -= x[t-width] - m.Value
		}
		squares += window * window
	}
	n, s := float64(len(x)), float64(width)
	m.Stderr = math.Sqrt(squares / s / n / (n - s)) // n − S makes up for the estimated mean
	m.Freedom = min(n-1, 1.5*n/s)
	return m
}

// Margin returns the distance from zero at which PValue would be p.
func (m Mean) Margin(p float64) float64 {
	if math.IsNaN(m.Stderr) {
		return m.Stderr
	}
	return -m.Stderr * distuv.StudentsT{Sigma: 1, Nu: m.Freedom}.Quantile(p/2)
}

// PValue returns the two-sided chance of a mean so far from zero if the true one is zero.
func (m Mean) PValue() float64 {
	t := math.Abs(m.Value) / m.Stderr
	switch {
	case m.Value == 0:
		return 1
	case math.IsNaN(t):
		return t
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: m.Freedom}.CDF(-t)
}
