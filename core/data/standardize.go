package data

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat"
)

const (
	trimAt      = 3      // robust standard deviations from the median
	sigmaPerMAD = 1.4826 // the standard deviation of a normal variable over its median absolute deviation
)

// apply standardises one exposure across assets, in place, given its values that are not NaN in ascending order.
// Those get mean 0 and sample variance 1, unless they are all equal, and NaN becomes 0. Exposures as given are not
// centred, so there NaN becomes the median. Sums run over sorted values, so that the order of the assets does not
// change a bit.
func (s Standardize) apply(values, sorted []float64) {
	neutral := 0.0
	if s == AsGiven && len(sorted) > 0 {
		neutral = median(sorted)
	}
	score := func(v float64) float64 { return v }
	if s != AsGiven && len(sorted) > 0 && sorted[0] != sorted[len(sorted)-1] {
		transform := trimmer
		if s == Rank {
			transform = ranker
		}
		score = normalized(transform(sorted), sorted)
	}
	for i, v := range values {
		if values[i] = neutral; !math.IsNaN(v) {
			values[i] = score(v)
		}
	}
}

// normalized returns f, shifted and scaled to have mean 0 and variance 1 on the sample.
func normalized(f func(float64) float64, sample []float64) func(float64) float64 {
	images := make([]float64, len(sample))
	for i, v := range sample {
		images[i] = f(v)
	}
	mean, deviation := stat.MeanStdDev(images, nil)
	return func(v float64) float64 { return (f(v) - mean) / deviation }
}

// trimmer returns a function that pulls outliers in to median ± 3 × 1.4826 × MAD. Where most values are equal, as
// in a 0/1 dummy, the MAD is 0 and would erase the rest, so nothing is trimmed.
func trimmer(sorted []float64) func(float64) float64 {
	centre, reach := TrimRange(sorted)
	return func(v float64) float64 { return max(-reach, min(v-centre, reach)) }
}

// TrimRange returns the median of sorted values, and how far from it one may be without being an outlier.
func TrimRange(sorted []float64) (centre, reach float64) {
	centre = median(sorted)
	// Distances ascend from the centre in both directions, so merging sorts them.
	distances := make([]float64, len(sorted))
	above := sort.SearchFloat64s(sorted, centre)
	below := above - 1
	for i := range distances {
		if above == len(sorted) || below >= 0 && centre-sorted[below] < sorted[above]-centre {
			distances[i], below = centre-sorted[below], below-1
		} else {
			distances[i], above = sorted[above]-centre, above+1
		}
	}
	if reach = trimAt * sigmaPerMAD * median(distances); reach == 0 {
		reach = math.Inf(1)
	}
	return centre, reach
}

// ranker returns a function that gives a value's rank. Ties share their average rank.
func ranker(sorted []float64) func(float64) float64 {
	return func(v float64) float64 {
		below := sort.SearchFloat64s(sorted, v)
		notAbove := sort.Search(len(sorted), func(i int) bool { return sorted[i] > v })
		return float64(below+notAbove+1) / 2
	}
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }
