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
	targets []float64 // for each sample
}

// newSamples makes a sample of each asset in sections[first:] that has a return.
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
	s.rows, s.targets = make([]int32, 0, total*steps), make([]float64, 0, total)
	for k := first; k < len(sections); k++ {
		places := make([]int, steps) // how far the search has come in each step's cross-section
		for i, r := range sections[k].Returns {
			if math.IsNaN(r) {
				continue
			}
			asset := sections[k].Assets[i]
			s.targets = append(s.targets, r)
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

// slice returns the samples from, …, to−1.
func (s samples) slice(from, to int) samples {
	s.rows, s.targets = s.rows[from*s.steps:to*s.steps], s.targets[from:to]
	return s
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func inOrder(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}
