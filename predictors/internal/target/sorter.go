package target

import (
	"cmp"
	"math"
	"slices"
)

// Sorter orders values in about linear time, and reuses its memory. The zero value is ready.
type Sorter struct {
	items, spare []uint64
	order        []int32
}

// Order returns the positions of the values that are not NaN, by ascending value. It is valid until the next call.
func (s *Sorter) Order(values []float64) []int32 {
	// An item is a value in single precision, as bits that sort like it, above its position.
	s.items = slices.Grow(s.items[:0], len(values))
	for i, v := range values {
		if !math.IsNaN(v) {
			bits := math.Float32bits(float32(v) + 0) // −0 becomes 0
			s.items = append(s.items, uint64(bits^(uint32(int32(bits)>>31)|1<<31))<<32|uint64(i))
		}
	}
	s.sortByUpperHalf()

	s.order = slices.Grow(s.order[:0], len(s.items))[:len(s.items)]
	for k, item := range s.items {
		s.order[k] = int32(item)
	}
	for from, to := 0, 0; from < len(s.items); from = to {
		for to < len(s.items) && s.items[to]>>32 == s.items[from]>>32 {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(s.order[from:to], func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
		}
	}
	return s.order
}

// sortByUpperHalf is a radix sort, a byte at a time.
func (s *Sorter) sortByUpperHalf() {
	s.spare = slices.Grow(s.spare[:0], len(s.items))[:len(s.items)]
	var starts [4][256]uint32
	for _, item := range s.items {
		starts[0][byte(item>>32)]++
		starts[1][byte(item>>40)]++
		starts[2][byte(item>>48)]++
		starts[3][byte(item>>56)]++
	}
	for digit := range starts {
		next, total, shift, spare := &starts[digit], uint32(0), uint(32+8*digit)&63, s.spare
		for i, count := range next {
			next[i], total = total, total+count
		}
		for _, item := range s.items {
			at := &next[byte(item>>shift)]
			spare[*at] = item
			*at++
		}
		s.items, s.spare = spare, s.items
	}
}
