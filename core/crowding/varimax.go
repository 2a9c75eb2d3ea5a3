package crowding

import (
	"math"
	"slices"
)

// varimax returns the rotation of the components whose squared loadings vary the most (Kaiser, 1958).
// Real data have local maxima, so it climbs from several starts.
func varimax(given []component) (best []component) {
	const starts, mostSweeps, settled = 8, 1000, 1e-12
	highest := -1.0
	for start := range starts {
		var all []component
		for _, c := range given {
			all = append(all, component{slices.Clone(c.loadings), slices.Clone(c.weights)})
		}
		turn := float64(start)
		sweep(all, func(_, _ []float64) float64 { turn *= math.Phi; return turn })
		for range mostSweeps {
			if sweep(all, bestAngle) < settled {
				break
			}
		}
		if height := simplicity(all); height > highest+settled {
			best, highest = all, height
		}
	}
	return best
}

// sweep rotates each pair of components by an angle that follows from their loadings, and returns the widest.
func sweep(all []component, angleOf func(x, y []float64) float64) (widest float64) {
	for j, b := range all {
		for _, a := range all[:j] {
			angle := angleOf(a.loadings, b.loadings)
			rotate(a.loadings, b.loadings, angle)
			rotate(a.weights, b.weights, angle)
			widest = max(widest, math.Abs(angle))
		}
	}
	return widest
}

// simplicity sums the variances of the components' squared loadings.
func simplicity(all []component) (sum float64) {
	for _, c := range all {
		squares := make([]float64, len(c.loadings))
		for i, loading := range c.loadings {
			squares[i] = loading * loading
		}
		_, deviation, _ := moments(squares)
		sum += deviation * deviation
	}
	return sum
}

func bestAngle(x, y []float64) float64 {
	var sum, squares complex128
	for i := range x {
		z := complex(x[i], y[i]) * complex(x[i], y[i])
		sum, squares = sum+z, squares+z*z
	}
	spread := squares - sum*sum/complex(float64(len(x)), 0)
	return math.Atan2(imag(spread), real(spread)) / 4
}

func rotate(x, y []float64, angle float64) {
	sin, cos := math.Sincos(angle)
	for i := range x {
		x[i], y[i] = cos*x[i]+sin*y[i], cos*y[i]-sin*x[i]
	}
}
