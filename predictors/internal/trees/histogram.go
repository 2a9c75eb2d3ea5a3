package trees

import (
	"math"
	"math/bits"
)

// tally is a sum of residuals in fixed point, above the number of rows that it covers. One integer addition serves
// both, and sums are exact in any order: a histogram less one child's is the other child's, to the bit.
type tally int64

// format says how a tree's tallies are read.
type format struct {
	countBits uint
	scale     float64 // steps of fixed point in a unit of the target
}

// formatFor returns the finest format in which no sum of the rows' residuals overflows. It has about 30 bits for each
// of 60,000 rows. It fails if there is nothing left to learn.
func formatFor(rows int, magnitude float64) (f format, ok bool) {
	f.countBits = uint(bits.Len(uint(rows)))
	f.scale = math.Ldexp(1, 62-int(f.countBits)) / magnitude
	return f, f.scale > 0 && !math.IsInf(f.scale, 0)
}

func (f format) tally(residual float64) tally { return tally(residual*f.scale)<<(f.countBits&63) + 1 }
func (f format) count(t tally) int            { return int(t & (1<<(f.countBits&63) - 1)) }
func (f format) sum(t tally) float64          { return float64(t >> (f.countBits & 63)) }

// histogram is a node's tallies in each bin of one feature. The spare line keeps neighbours in different cache sets.
type histogram [mostBins + 8]tally

// lanes is the number of features that share a pass over a node's rows.
const lanes = 4

// fill sets a histogram for each feature, given rows and the tally of each.
func fill(histograms []histogram, features []feature, rows []int32, tallies []tally) {
	for j, f := range features {
		clear(histograms[j][:len(f.edges)+1])
	}
	if len(features) == lanes {
		addFour((*[lanes]histogram)(histograms), features, rows, tallies)
		return
	}
	for j, f := range features {
		addOne(&histograms[j], f.bins, rows, tallies)
	}
}

func addFour(h *[lanes]histogram, features []feature, rows []int32, tallies []tally) {
	a := features[0].bins
	b, c, d := features[1].bins[:len(a)], features[2].bins[:len(a)], features[3].bins[:len(a)]
	tallies, _ = tallies[:len(rows)], h[0][0]
	for i, row := range rows {
		t := tallies[i]
		h[0][a[row]] += t
		h[1][b[row]] += t
		h[2][c[row]] += t
		h[3][d[row]] += t
	}
}

//go:noinline
func addOne(h *histogram, bins []uint8, rows []int32, tallies []tally) {
	tallies, _ = tallies[:len(rows)], h[0]
	for i, row := range rows {
		h[bins[row]] += tallies[i]
	}
}

func (h *histogram) subtract(part *histogram, bins int) {
	for bin, t := range part[:bins] {
		h[bin] -= t
	}
}

// split sends left the rows whose bin of a feature is at most the given one.
type split struct {
	score        float64 // Σ sum² / (count + λ) over the two sides; 0 if there is no split
	feature, bin int
	left         tally
}

// search returns the best split of a feature's bins, which add up to total, if it scores more than the floor.
func (f format) search(bins []tally, total tally, minLeaf int, lambda, floor float64) (best split) {
	var left tally
	most := f.count(total) - minLeaf
	for bin, t := range bins {
		left += t
		if f.count(left) < minLeaf {
			continue
		} else if f.count(left) > most {
			break
		}
		a, b := f.sum(left), f.sum(total-left)
		m, n := float64(f.count(left))+lambda, float64(f.count(total-left))+lambda
		// Multiplied out, since a division is slow and few bins need one.
		if above, below := a*a*n+b*b*m, m*n; above > floor*below && above/below > floor {
			floor = above / below
			best = split{score: floor, bin: bin, left: left}
		}
	}
	return best
}
