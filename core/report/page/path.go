package page

import (
	"math"
	"slices"
	"strconv"
)

// path is an SVG path in a box of 1000×1000. Whole, relative steps keep it short.
type path struct {
	data    []byte
	x, y    int
	drawing bool
}

// to draws on to a point. One that has no place lifts the pen.
func (p *path) to(x, y percent) {
	if !finite(float64(x + y)) {
		p.drawing = false
		return
	}
	toX, toY, command := int(math.Round(10*float64(x))), int(math.Round(10*float64(y))), byte(' ')
	if !p.drawing {
		command = 'm' // the pairs after it are lines
	}
	p.data = strconv.AppendInt(append(p.data, command), int64(toX-p.x), 10)
	p.data = strconv.AppendInt(append(p.data, ' '), int64(toY-p.y), 10)
	p.x, p.y, p.drawing = toX, toY, true
}

func (p *path) String() string { return string(p.data) }

// outline returns the indexes that keep a series' shape: its ends, and the extremes within each bucket.
func outline(values []float64, buckets int) []int {
	size := (len(values) + buckets - 1) / buckets
	var kept []int
	for first := 0; first < len(values); first += size {
		lowest, highest := first, first
		for t := first; t < min(first+size, len(values)); t++ {
			if values[t] < values[lowest] || math.IsNaN(values[lowest]) {
				lowest = t
			}
			if values[t] > values[highest] || math.IsNaN(values[highest]) {
				highest = t
			}
		}
		kept = append(kept, lowest, highest, 0, len(values)-1)
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
