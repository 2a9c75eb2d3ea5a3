package crowding

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// components is how many principal components the composite keeps, at most.
const components = 3

// judge completes a reading from the months before it.
func (s Settings) judge(past []Reading, r Reading) Reading {
	var series [Measures][]float64
	for i := range series {
		series[i] = append(Series(past, i), r.Values[i])
	}
	r.Values[Composite], r.Weights = s.combine(series[:Indicators])
	series[Composite][len(past)] = r.Values[Composite]
	for i, values := range series {
		r.Percentiles[i] = s.percentile(values[max(0, len(values)-s.History):])
	}
	r.Crowded = r.Percentiles[Composite] > s.Threshold
	return r
}

// Series returns one measure of each reading.
func Series(readings []Reading, measure int) []float64 {
	values := make([]float64, len(readings))
	for k := range readings {
		values[k] = readings[k].Values[measure]
	}
	return values
}

// percentile returns the last value's rank over n + 1. So of independent values, no more than a tenth pass 0.9.
func (s Settings) percentile(values []float64) float64 {
	last, rank, n := values[len(values)-1], 0.5, 0
	for _, v := range values {
		switch {
		case v < last:
			rank, n = rank+1, n+1
		case v == last:
			rank, n = rank+0.5, n+1
		case v > last:
			n++
		}
	}
	if n < s.MinHistory {
		return math.NaN()
	}
	return rank / float64(n+1)
}

// combine returns the composite of the indicators' last values, and their weights in it. Each is standardised on its
// own history, and counts as its mean where it is missing.
func (s Settings) combine(series [][]float64) (composite float64, weights [Indicators]float64) {
	weights = [Indicators]float64(nans(Indicators))
	var used []int
	var scores [][]float64 // each of length 1, so that their inner products are correlations
	var latest []float64
	for i, values := range series {
		last := values[len(values)-1]
		mean, deviation, n := moments(values)
		if math.IsNaN(last) || n < s.MinHistory || deviation == 0 {
			continue
		}
		z := make([]float64, len(values))
		for k, v := range values {
			if !math.IsNaN(v) {
				z[k] = (v - mean) / deviation / math.Sqrt(float64(n))
			}
		}
		used, scores, latest = append(used, i), append(scores, z), append(latest, (last-mean)/deviation)
	}
	if used == nil {
		return math.NaN(), weights
	}
	correlations := mat.NewSymDense(len(used), nil)
	for i := range used {
		for j := range i + 1 {
			correlations.SetSym(i, j, dot(scores[i], scores[j]))
		}
	}
	found := meanOfComponents(correlations)
	for j, i := range used {
		weights[i] = found[j]
	}
	return dot(found, latest), weights
}

// component is a direction among the standardised indicators.
type component struct {
	loadings []float64 // its correlation with each
	weights  []float64 // that give its score, which has variance 1
}

// meanOfComponents returns the weights that average the leading components, once they are rotated by varimax and
// signed to rise with the sum of the indicators.
func meanOfComponents(correlations *mat.SymDense) []float64 {
	const negligible = 1e-8
	n := correlations.SymmetricDim()
	var eigen mat.EigenSym
	if !eigen.Factorize(correlations, true) {
		return nans(n)
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	var kept []component
	for j, variance := range slices.Backward(eigen.Values(nil)) {
		if len(kept) == components || variance < negligible {
			break
		}
		c := component{mat.Col(nil, j, &vectors), mat.Col(nil, j, &vectors)}
		for i := range n {
			c.loadings[i], c.weights[i] = c.loadings[i]*math.Sqrt(variance), c.weights[i]/math.Sqrt(variance)
		}
		kept = append(kept, c)
	}
	varimax(kept)
	weights, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	for _, c := range kept {
		share := math.Copysign(1/float64(len(kept)), dot(c.loadings, ones))
		for i, w := range c.weights {
			weights[i] += share * w
		}
	}
	return weights
}

// varimax rotates components, a pair at a time, until their squared loadings vary the most (Kaiser, 1958).
func varimax(all []component) {
	const mostSweeps, settled = 1000, 1e-12
	for sweep, widest := 0, 1.0; sweep < mostSweeps && widest > settled; sweep++ {
		widest = 0
		for j, b := range all {
			for _, a := range all[:j] {
				angle := bestAngle(a.loadings, b.loadings)
				rotate(a.loadings, b.loadings, angle)
				rotate(a.weights, b.weights, angle)
				widest = max(widest, math.Abs(angle))
			}
		}
	}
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

// dot adds in order, where gonum's rounds by the slices' alignment.
func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
