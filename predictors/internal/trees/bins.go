package trees

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	mostBins   = 256
	sampleSize = 8192 // the rows whose quantiles bound the bins
	binBlock   = 256  // rows that stay in the cache while each of their features is binned
)

// feature is a column of the window, cut into intervals.
type feature struct {
	column int
	edges  []float64 // ascending; a value's bin is the number of edges below it
	bins   []uint8   // by row
}

// cut returns the features that vary.
func (o Options) cut(ctx context.Context, e *kernel.Engine, seen observations) ([]feature, error) {
	x, limits := seen.x, slices.Repeat([]interval{{math.Inf(-1), math.Inf(1)}}, len(seen.x[0]))
	if o.CommonRange {
		narrowToCommon(limits, e, seen)
	}
	features, sampled := make([]feature, len(limits)), sampleOf(x)
	work := len(x) * len(features) * 64
	e.Parallel(work, (len(features)+7)/8, func(task int) {
		var sorter kernel.Sorter
		sample := make([]float64, len(sampled))
		for column := 8 * task; column < min(8*task+8, len(features)) && ctx.Err() == nil; column++ {
			for i, row := range sampled {
				sample[i] = limits[column].clamp(row[column])
			}
			_, sorted := sorter.Sort(sample)
			features[column] = feature{column, edgesOf(sorted, o.Bins), make([]uint8, len(x))}
		}
	})
	features = slices.DeleteFunc(features, func(f feature) bool { return len(f.edges) == 0 })

	padded := make([][mostBins]float64, len(features))
	for j, f := range features {
		for k := copy(padded[j][:], f.edges); k < mostBins; k++ {
			padded[j][k] = math.Inf(1)
		}
	}
	e.Parallel(work, (len(x)+binBlock-1)/binBlock, func(block int) {
		from, to := block*binBlock, min(len(x), (block+1)*binBlock)
		for j := 0; j < len(features) && ctx.Err() == nil; j++ {
			features[j].locate(from, x[from:to], &padded[j])
		}
	})
	return features, ctx.Err()
}

// sampleOf returns a row from each of sampleSize equal stretches. An even stride could meet the same assets each date.
func sampleOf(x [][]float64) [][]float64 {
	if len(x) <= sampleSize {
		return x
	}
	sample, random := make([][]float64, sampleSize), rand.New(rand.NewPCG(0, 0))
	for i := range sample {
		from, to := i*len(x)/sampleSize, (i+1)*len(x)/sampleSize
		sample[i] = x[from+random.IntN(to-from)]
	}
	return sample
}

// edgesOf gives each value a bin of its own if there are enough, and otherwise shares the values about equally.
// An edge lies midway between two values. A value that would fill a bin, as 0 does for the missing, stands alone.
func edgesOf(sorted []float64, bins int) (edges []float64) {
	ends := make([]int, 0, len(sorted)) // of the runs of equal values
	for k := range sorted {
		if k+1 == len(sorted) || sorted[k] != sorted[k+1] {
			ends = append(ends, k+1)
		}
	}
	start := 0
	for run := 0; run+1 < len(ends) && bins > 1; run++ {
		end, left := ends[run], len(sorted)-start
		if len(ends)-run <= bins || max(end-start, ends[run+1]-end)*bins >= left {
			below, above := sorted[end-1], sorted[end]
			edges = append(edges, min(below/2+above/2, math.Nextafter(above, below)))
			start, bins = end, bins-1
		}
	}
	return edges
}

// locate bins the rows from the given one on. All bisect in step, so that none waits for its last comparison.
func (f feature) locate(from int, x [][]float64, edges *[mostBins]float64) {
	var room [binBlock]float64
	values, bins := room[:len(x)], f.bins[from:][:len(x)]
	for i, row := range x {
		values[i] = row[f.column]
	}
	for step := mostBins / 2; step > 0; step /= 2 {
		if step <= len(f.edges) {
			for i, v := range values {
				bins[i] += uint8(step & -one(v > edges[bins[i]+uint8(step-1)]))
			}
		}
	}
}
