package rank

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// An item to sort holds the leading bits of a value above the number of its asset.
const (
	assetBits = 31
	digitBits = 11
	digits    = (64 - assetBits) / digitBits

	fewestForRadix = 200 // below this, clearing the counts costs more than comparisons do
)

// Work is what ranking costs for each asset, in the multiply-adds by which an engine shares out work.
const Work = 200

type scratch struct {
	items, spare []uint64
	sorted       []float64
	counts       [2][]int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Sort makes o the ranking of the assets by their values. NaN is no value.
func (o *Order) Sort(values []float64) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	items := s.sortRoughly(values)
	sorted := resize(&s.sorted, len(items))
	valueOf := func(item uint64) float64 { return values[item&(1<<assetBits-1)] }
	for i := 0; i < len(items); i++ {
		if sorted[i] = valueOf(items[i]); i > 0 && sorted[i] < sorted[i-1] {
			first, end := alike(items, i)
			slices.SortFunc(items[first:end], func(a, b uint64) int { return cmp.Compare(valueOf(a), valueOf(b)) })
			i = first - 1
		}
	}

	ascending, places := resize(&o.ascending, len(items)), resize(&o.places, len(values))
	clear(places)
	froms, from, last := resize(&s.counts[0], len(items)), int32(0), math.NaN()
	for i, value := range sorted {
		from = max(from, int32(i)*one(value != last))
		froms[i], last = from, value
	}
	to := int32(len(items))
	for i, item := range slices.Backward(items) {
		asset := int32(item & (1<<assetBits - 1))
		ascending[i], places[asset] = asset, place{froms[i], to}
		to += (int32(i) - to) * one(froms[i] == int32(i))
	}
}

// one compiles to no branch, which matters where ties come at random.
func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// alike returns the run of items that have the same leading bits as the one at i.
func alike(items []uint64, i int) (first, end int) {
	first, end = i, i
	for first > 0 && items[first-1]>>assetBits == items[i]>>assetBits {
		first--
	}
	for end < len(items) && items[end]>>assetBits == items[i]>>assetBits {
		end++
	}
	return first, end
}

// sortRoughly returns an item for each value, in order but for values that differ only in their last bits.
func (s *scratch) sortRoughly(values []float64) []uint64 {
	keys, assets, n := resize(&s.items, len(values)), resize(&s.counts[0], len(values)), int32(0)
	for asset, value := range values {
		pattern := math.Float64bits(value)
		keys[n], assets[n] = pattern^(uint64(int64(pattern)>>63)|1<<63), int32(asset)
		n += one(!math.IsNaN(value))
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
		keys[i] = (key-low)<<unused&^(1<<assetBits-1) | uint64(assets[i])
	}
	if n < fewestForRadix {
		slices.Sort(keys)
		return keys
	}
	return radixSort(keys, resize(&s.spare, len(keys)))
}

// radixSort orders items by their leading bits, and returns whichever of the two slices holds them then.
func radixSort(items, spare []uint64) []uint64 {
	const mask = 1<<digitBits - 1
	var starts [digits][1 << digitBits]uint32
	for _, item := range items {
		starts[0][item>>assetBits&mask]++
		starts[1][item>>(assetBits+digitBits)&mask]++
		starts[2][item>>(assetBits+2*digitBits)]++
	}
	for digit := range starts {
		next, total, shift := &starts[digit], uint32(0), uint(assetBits+digit*digitBits)&63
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
