package crowding

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// components is how many principal components the composite keeps, at most.
const components = 3

// judge completes a reading from the months before it.
//
// The composite is ranked among the past months' by the present weights and scales. The values that those months had
// at the time would not do: an episode widens the scales as it goes, and would fade from sight just as it peaks.
func (s Settings) judge(past []Reading, r Reading) Reading {
	var series [Measures][]float64
	for i := range Indicators {
		series[i] = append(Series(past, i), r.Values[i])
	}
	series[Composite], r.Weights = s.combine(series[:Indicators])
	r.Values[Composite] = series[Composite][len(past)]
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

// combine returns the composite in each month, and its weights on the indicators that the last month has. Each is
// standardised on its own history, and counts as its mean where it is missing, unless all are.
func (s Settings) combine(series [][]float64) (composite []float64, weights [Indicators]float64) {
	composite, weights = nans(len(series[0])), [Indicators]float64(nans(Indicators))
	var used []int
	var scores [][]float64
	for i, values := range series {
		mean, deviation, n := moments(values)
		if math.IsNaN(values[len(values)-1]) || n < s.MinHistory || deviation == 0 {
			continue
		}
		for k, v := range values {
			if !math.IsNaN(v) {
				composite[k] = 0
			}
		}
		used, scores = append(used, i), append(scores, standardised(values, mean, deviation))
	}
	if used == nil {
		return composite, weights
	}
	correlations := mat.NewSymDense(len(used), nil)
	for i, x := range scores {
		for j, y := range scores[:i+1] {
			correlations.SetSym(i, j, kernel.Dot(x, y)/math.Sqrt(kernel.Dot(x, x)*kernel.Dot(y, y)))
		}
	}
	for j, weight := range meanOfComponents(correlations) {
		weights[used[j]] = weight
		for k, z := range scores[j] {
			composite[k] += weight * z
		}
	}
	return composite, weights
}

// standardised has 0 for a missing value.
func standardised(values []float64, mean, deviation float64) []float64 {
	scores := make([]float64, len(values))
	for k, v := range values {
		if !math.IsNaN(v) {
			scores[k] = (v - mean) / deviation
		}
	}
	return scores
}

// component is a direction among the standardised indicators.
type component struct {
	loadings []float64 // its correlation with each
	weights  []float64 // that give its score; they have length 1
}

// meanOfComponents returns the weights that average the leading components, once they are rotated by varimax and
// signed to rise when all the indicators do.
//
// The scores are not scaled to variance 1: where indicators nearly coincide, that would magnify the noise between them.
// A weight below 0 becomes 0, or else an indicator would raise an alarm by falling.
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
			c.loadings[i] *= math.Sqrt(variance)
		}
		kept = append(kept, c)
	}
	weights, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
	for _, c := range varimax(kept) {
		share := math.Copysign(1/float64(len(kept)), kernel.Dot(c.weights, ones))
		for i, w := range c.weights {
			weights[i] += share * w
		}
	}
	for i, w := range weights {
		weights[i] = max(w, 0)
	}
	return weights
}
