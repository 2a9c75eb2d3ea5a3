package rank

import "math"

// Spearman returns the rank correlation of two orders of the same assets, and the number of assets that have both
// values. Those alone are ranked. It is NaN unless both values vary among them.
func Spearman(a, b *Order) (correlation float64, assets int) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	beforeA, beforeB := a.countIn(b, &s.counts[0]), b.countIn(a, &s.counts[1])
	n := beforeA[a.Len()]
	var ab, aa, bb int64 // whole numbers, so that the order of the sums cannot matter
	placesB := b.places[:len(a.places)]
	for asset, p := range a.places {
		q := placesB[asset]
		both := -(p.has() & q.has())
		x := int64((beforeA[p.from] + beforeA[p.to] - n) & both) // twice the rank's distance from the middle
		y := int64((beforeB[q.from] + beforeB[q.to] - n) & both)
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return float64(ab) / math.Sqrt(float64(aa)*float64(bb)), int(n)
}

// countIn returns, for each position of o and for its end, how many assets before it have a value in another order.
func (o *Order) countIn(other *Order, room *[]int32) []int32 {
	before, count, places := resize(room, o.Len()+1), int32(0), other.places
	for position, asset := range o.ascending {
		before[position] = count
		count += places[asset].has()
	}
	before[o.Len()] = count
	return before
}
