package data

import (
	"math"
	"slices"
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
func (s Standardize) apply(values, sorted []float64) { s.applyTo(values, values, sorted, nil) }

// applyTo is apply with the result in dst. It works in room, which may be dst if that is not values.
func (s Standardize) applyTo(dst, values, sorted, room []float64) {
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
		score = normalized(transform(sorted), sorted, room)
	}
	for i, v := range values {
		if dst[i] = neutral; !math.IsNaN(v) {
			dst[i] = score(v)
		}
	}
}

// normalized returns f, shifted and scaled to have mean 0 and variance 1 on the sample.
func normalized(f func(float64) float64, sample, room []float64) func(float64) float64 {
	images := slices.Grow(room[:0], len(sample))[:len(sample)]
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
	// The values nearest the centre are neighbours, so the distance of the nth nearest is the reach of the best run.
	distance := func(nth int) float64 {
		first := sort.Search(len(sorted)-nth-1, func(i int) bool { return centre-sorted[i] <= sorted[i+nth+1]-centre })
		return max(centre-sorted[first], sorted[first+nth]-centre)
	}
	mad := (distance((len(sorted)-1)/2) + distance(len(sorted)/2)) / 2
	if reach = trimAt * sigmaPerMAD * mad; reach == 0 {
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
