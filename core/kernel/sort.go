package kernel

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// An item to sort holds the leading bits of a value above its position.
const (
	positionBits = 31
	positionMask = 1<<positionBits - 1
	digitBits    = 11
	digits       = (64 - positionBits) / digitBits

	fewestForRadix = 200 // below this, clearing the counts costs more than comparisons do
)

// Sorter orders values in about linear time, and reuses its memory. The zero value is ready.
type Sorter struct {
	items, spare []uint64
	order        []int32
	sorted       []float64
}

// Sort returns the positions of the values that are not NaN, by ascending value, and those values.
// Both are valid until the next call.
func (s *Sorter) Sort(values []float64) (order []int32, sorted []float64) {
	n := len(values)
	if len(s.items) < n {
		*s = Sorter{make([]uint64, n), make([]uint64, n), make([]int32, n), make([]float64, n)}
	}
	items := s.sortRoughly(values)
	order, sorted = s.order[:len(items)], s.sorted[:len(items)]
	for i := 0; i < len(items); i++ {
		position := items[i] & positionMask
		if order[i], sorted[i] = int32(position), values[position]; i > 0 && sorted[i] < sorted[i-1] {
			first, end := alike(items, i)
			slices.SortFunc(items[first:end], func(a, b uint64) int {
				return cmp.Compare(values[a&positionMask], values[b&positionMask])
			})
			i = first - 1
		}
	}
	return order, sorted
}

// alike returns the run of items that have the same leading bits as the one at i.
func alike(items []uint64, i int) (first, end int) {
	first, end = i, i
	for first > 0 && items[first-1]>>positionBits == items[i]>>positionBits {
		first--
	}
	for end < len(items) && items[end]>>positionBits == items[i]>>positionBits {
		end++
	}
	return first, end
}

// sortRoughly returns an item for each value, in order but for values that differ only in their last bits.
func (s *Sorter) sortRoughly(values []float64) []uint64 {
	keys, positions, n := s.items, s.order, 0
	for position, value := range values {
		pattern := math.Float64bits(value)
		keys[n], positions[n] = pattern^(uint64(int64(pattern)>>63)|1<<63), int32(position)
		if !math.IsNaN(value) {
			n++
		}
	}
	if keys = keys[:n]; n == 0 {
		return nil
	}
	low, high := keys[0], keys[0]
	for _, key := range keys {
		low, high = min(low, key), max(high, key)
	}
	unused := bits.LeadingZeros64(high-low) & 63
	for i, key := range keys {
		keys[i] = (key-low)<<unused&^positionMask | uint64(positions[i])
	}
	if n < fewestForRadix {
		slices.Sort(keys)
		return keys
	}
	return radixSort(keys, s.spare[:n])
}

// radixSort orders items by their leading bits, and returns whichever of the two slices holds them then.
func radixSort(items, spare []uint64) []uint64 {
	const mask = 1<<digitBits - 1
	var starts [digits][1 << digitBits]uint32
	for _, item := range items {
		starts[0][item>>positionBits&mask]++
		starts[1][item>>(positionBits+digitBits)&mask]++
		starts[2][item>>(positionBits+2*digitBits)]++
	}
	for digit := range starts {
		next, total, shift := &starts[digit], uint32(0), uint(positionBits+digit*digitBits)&63
		for i, count := range next {
			next[i], total = total, total+count
		}
		for _, item := range items {
			at := &next[item>>shift&mask]
			spare[*at] = item
			*at++
		}
		items, spare = spare, items
	}
	return items
}
