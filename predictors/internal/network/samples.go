package network

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// farthest is how many standard deviations from its mean a feature is taken to lie, at most.
const farthest = 8

// scaler gives each feature mean 0 and variance 1. One that was constant becomes 0, as nothing was learnt of it.
type scaler struct{ mean, scale []float64 }

func newScaler(sections []risk.CrossSection, features int) scaler {
	var origin []float64 // measuring from the first row keeps a constant's variance at exactly 0
	sums, squares, count := make([]float64, features), make([]float64, features), 0.0
	for _, s := range sections {
		for i, r := range s.Returns {
			if math.IsNaN(r) {
				continue
			}
			if count++; origin == nil {
				origin = s.Values.Row(i)
			}
			for j, v := range s.Values.Row(i) {
				v -= origin[j]
				sums[j], squares[j] = sums[j]+v, squares[j]+v*v
			}
		}
	}
	s := scaler{mean: make([]float64, features), scale: make([]float64, features)}
	for j := range origin {
		mean := sums[j] / count
		if variance := squares[j]/count - mean*mean; variance > 0 {
			s.mean[j], s.scale[j] = origin[j]+mean, 1/math.Sqrt(variance)
		}
	}
	return s
}

func (s scaler) apply(dst []float32, values []float64) {
	dst, mean, scale := dst[:len(values)], s.mean[:len(values)], s.scale[:len(values)]
	for j, v := range values {
		if v = (v - mean[j]) * scale[j]; math.Abs(v) > farthest {
			v = math.Copysign(farthest, v)
		}
		dst[j] = float32(v)
	}
}

// samples are sequences of scaled features: each is one asset at one date, after the same asset at the dates before.
type samples struct {
	features, steps int
	// A row for each asset and date, after a row of zeros that stands for an absent asset. Single precision halves the
	// memory that an epoch must fetch.
	table   []float32
	rows    []int32   // of the table: for each sample, one for each step
	targets []float64 // for each sample, unless the returns are unknown
}

// newSamples makes a sample of each asset in sections[first:], unless its return is NaN.
func newSamples(e *kernel.Engine, sections []risk.CrossSection, first, steps int, scaler scaler) samples {
	starts := []int{1}
	for k, section := range sections {
		starts = append(starts, starts[k]+len(section.Assets))
	}
	total, features := starts[len(sections)], len(scaler.mean)
	s := samples{features: features, steps: steps, table: make([]float32, total*features)}
	e.Parallel(8*len(s.table), len(sections), func(k int) {
		for i := range sections[k].Assets {
			scaler.apply(s.row(int32(starts[k]+i)), sections[k].Values.Row(i))
		}
	})
	s.rows = make([]int32, 0, total*steps)
	for k := first; k < len(sections); k++ {
		places := make([]int, steps) // how far the search has come in each step's cross-section
		for i, asset := range sections[k].Assets {
			if returns := sections[k].Returns; returns != nil {
				if math.IsNaN(returns[i]) {
					continue
				}
				s.targets = append(s.targets, returns[i])
			}
			for step := range steps {
				row := 0
				if at := k - (steps - 1) + step; at >= 0 && advance(&places[step], sections[at].Assets, asset) {
					row = starts[at] + places[step]
				}
				s.rows = append(s.rows, int32(row))
			}
		}
	}
	return s
}

// advance moves a place in ascending assets up to the given asset, and reports whether it is there.
func advance(place *int, assets []int, asset int) bool {
	for *place < len(assets) && assets[*place] < asset {
		*place++
	}
	return *place < len(assets) && assets[*place] == asset
}

func (s samples) count() int { return len(s.rows) / s.steps }

func (s samples) row(row int32) []float32 { return s.table[int(row)*s.features:][:s.features] }

// slice returns the samples from, …, to−1, which must have targets.
func (s samples) slice(from, to int) samples {
	s.rows, s.targets = s.rows[from*s.steps:to*s.steps], s.targets[from:to]
	return s
}

// lane is the number of columns that the kernel takes at a time.
const lane = 8

// batch holds a few samples as the first layer reads them.
type batch struct {
	size     int // a multiple of lane
	features kernel.Matrix
}

func (s shape) newBatch(size int) *batch {
	size = ceilDiv(size, lane) * lane
	return &batch{size: size, features: withOnes(s.features, s.steps*size)}
}

// fill puts the chosen samples first. What follows them is of no use.
func (b *batch) fill(s samples, chosen []int32) {
	for step := range s.steps {
		for first := 0; first < len(chosen); first += lane {
			row := func(k int) []float32 {
				return s.row(s.rows[int(chosen[min(first+k, len(chosen)-1)])*s.steps+step])
			}
			r0, r1, r2, r3, r4, r5, r6, r7 := row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
			r1, r2, r3, r4 = r1[:len(r0)], r2[:len(r0)], r3[:len(r0)], r4[:len(r0)]
			r5, r6, r7 = r5[:len(r0)], r6[:len(r0)], r7[:len(r0)]
			data, stride := b.features.Data[step*b.size+first:], b.features.Stride
			for j := range r0 {
				to := (*[lane]float64)(data[j*stride:])
				to[0], to[1], to[2], to[3] = float64(r0[j]), float64(r1[j]), float64(r2[j]), float64(r3[j])
				to[4], to[5], to[6], to[7] = float64(r4[j]), float64(r5[j]), float64(r6[j]), float64(r7[j])
			}
		}
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func inOrder(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}
