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
	mostDigits   = (64 - positionBits) / digitBits

	fewestForRadix     = 200    // below this, clearing the counts costs more than comparisons do
	fewestForAllDigits = 20_000 // below this, few values share even the first two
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

// sortRoughly returns an item for each value, in order but for values that are close.
func (s *Sorter) sortRoughly(values []float64) []uint64 {
	// A key is linear in the values below a typical size, and logarithmic above it. A number's own bits would be spent
	// on the many exponents near 0.
	typical := typicalSize(values)
	origin, low, high := math.Float64bits(typical), uint64(math.MaxUint64), uint64(0)
	keys, positions, n := s.items, s.order, 0
	for position, value := range values {
		if math.IsNaN(value) {
			continue
		}
		sign := uint64(int64(math.Float64bits(value)) >> 63)
		key := (math.Float64bits(math.Abs(value)+typical) - origin) ^ sign ^ 1<<63
		keys[n], positions[n], n = key, int32(position), n+1
		low, high = min(low, key), max(high, key)
	}
	keys, digits := keys[:n], mostDigits
	if n >= fewestForRadix && n < fewestForAllDigits {
		digits--
	}
	unused, leading := bits.LeadingZeros64(high-low)&63, ^uint64(0)<<(64-digits*digitBits)
	for i, key := range keys {
		keys[i] = (key-low)<<unused&leading | uint64(positions[i])
	}
	if n < fewestForRadix {
		slices.Sort(keys)
		return keys
	}
	return radixSort(keys, s.spare[:n], digits)
}

// typicalSize returns about the geometric mean of some of the finite values that are not 0, or else 0.
func typicalSize(values []float64) float64 {
	const most = 32
	var sum, count uint64
	for i := 0; i < len(values); i += len(values)/most + 1 {
		if size := math.Abs(values[i]); size > 0 && size <= math.MaxFloat64 {
			sum, count = sum+math.Float64bits(size)/most, count+1
		}
	}
	return math.Float64frombits(sum / max(count, 1) * most)
}

// radixSort orders items by so many of their leading digits, and returns whichever of the two slices holds them then.
func radixSort(items, spare []uint64, digits int) []uint64 {
	const mask = 1<<digitBits - 1
	for shift := uint(64 - digits*digitBits); shift < 64; shift += digitBits {
		var starts [mask + 1]uint32
		for _, item := range items {
			starts[item>>shift&mask]++
		}
		total := uint32(0)
		for i, count := range &starts {
			starts[i], total = total, total+count
		}
		for _, item := range items {
			at := &starts[item>>shift&mask]
			spare[*at] = item
			*at++
		}
		items, spare = spare, items
	}
	return items
}
