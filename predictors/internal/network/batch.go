package network

import "hyfa.dev/hyfa/core/kernel"

// lane is the number of columns that the kernel takes at a time.
const lane = 8

// batch holds a few samples as the first layer reads them.
type batch struct {
	size     int // a multiple of lane
	fade     float64
	features kernel.Matrix
	targets  []float64
	rows     []int32 // of the table, for one step
}

func (s shape) newBatch(size int) *batch {
	size = ceilDiv(size, lane) * lane
	return &batch{size: size, fade: s.fade, features: withOnes(s.features, s.steps*size), rows: make([]int32, size)}
}

// fill puts the chosen samples first. What follows them is of no use.
func (b *batch) fill(s samples, chosen []int32) {
	b.targets = b.targets[:0]
	for _, sample := range chosen {
		b.targets = append(b.targets, s.targets[sample])
	}
	for step, weight := s.steps-1, 1.0; step >= 0; step, weight = step-1, weight*b.fade {
		for i, sample := range chosen {
			b.rows[i] = s.rows[int(sample)*s.steps+step]
		}
		for first := 0; first < len(chosen); first += lane {
			transpose(b.features.Data[step*b.size+first:], b.features.Stride, s, (*[lane]int32)(b.rows[first:]), weight)
		}
	}
}

// transpose writes a lane of the table's rows, times w, as columns.
func transpose(dst []float64, stride int, s samples, rows *[lane]int32, w float64) {
	r0 := s.row(rows[0])
	r1, r2, r3 := s.row(rows[1])[:len(r0)], s.row(rows[2])[:len(r0)], s.row(rows[3])[:len(r0)]
	r4, r5 := s.row(rows[4])[:len(r0)], s.row(rows[5])[:len(r0)]
	r6, r7 := s.row(rows[6])[:len(r0)], s.row(rows[7])[:len(r0)]
	for j := range r0 {
		to := (*[lane]float64)(dst[j*stride:])
		to[0], to[1], to[2], to[3] = w*float64(r0[j]), w*float64(r1[j]), w*float64(r2[j]), w*float64(r3[j])
		to[4], to[5], to[6], to[7] = w*float64(r4[j]), w*float64(r5[j]), w*float64(r6[j]), w*float64(r7[j])
	}
}
