package kernel

import (
	"math"
	"slices"
)

const (
	// fewRows is the most rows for which touching all of S once is cheaper than computing a triangle and mirroring it.
	fewRows = 16
	// blockStrips is the side of the square of S that one task forms.
	blockStrips = 8
)

// Update sets S = keep·S + Σ weights[t]·yₜ·yₜᵀ over the rows yₜ of y, of which there must be at least one.
// Weights may be negative. S stays exactly symmetric.
func (e *Engine) Update(s *Symmetric, keep float64, y Matrix, weights []float64) {
	mustFit(y.Cols == s.size && y.Rows == len(weights) && y.Rows > 0, y)
	depth := min(y.Rows, evenBlock(y.Rows, max(e.tuning.UpdateDepth, fewRows)))
	right := aligned(strips(s.size) * depth * strip)
	left, signed := right, slices.Min(weights) < 0
	if signed {
		left = aligned(len(right))
	}
	for from := 0; from < y.Rows; from += depth {
		block := y.Slice(from, min(from+depth, y.Rows))
		e.pack(right, block, weights[from:], false)
		if signed {
			e.pack(left, block, weights[from:], true)
		}
		if y.Rows <= fewRows {
			e.updateWhole(s, keep, left, right, block.Rows)
			return
		}
		e.updateLower(s, keep, left, right, block.Rows)
		keep = 1
	}
	e.mirror(s)
}

// pack lays y out as strips, with each row scaled by the root of its weight's size, and by its sign if asked.
func (e *Engine) pack(packed []float64, y Matrix, weights []float64, signed bool) {
	if y.Cols == 0 {
		return
	}
	e.split(y.Rows*y.Cols*memoryCost, y.Rows, func(from, to int) {
		var scale [1]float64
		t := outerTile{rows: 1, strips: strips(y.Cols), depth: 1, dstStrip: y.Rows * strip, x: scale[:], yStrip: strip}
		t.ahead = y.Stride * 8
		for row := from; row < to; row++ {
			scale[0] = math.Sqrt(math.Abs(weights[row]))
			if signed {
				scale[0] = math.Copysign(scale[0], weights[row])
			}
			t.dst, t.y = packed[row*strip:], y.padded(row)
			e.isa.outer(&t)
		}
	})
}

// updateWhole walks down each strip of S, a square of 8×8 or half of one to a tile.
func (e *Engine) updateWhole(s *Symmetric, keep float64, left, right []float64, depth int) {
	width, rows := strips(s.size), evenShare(strip, e.isa.outerRows(strip))
	e.split(s.size*s.size*max(depth, memoryCost/2), width, func(from, to int) {
		t := outerTile{
			rows: rows, strips: width, depth: depth, keep: keep,
			dstRow: strip, dstStrip: strip * strip,
			xRow: 1, xDepth: strip, xStrip: depth * strip,
			yDepth: strip,
		}
		for column := from; column < to; column++ {
			t.y = right[column*depth*strip:]
			for row := 0; row < strip; row += rows {
				t.dst, t.x = s.data[column*s.stripLength()+row*strip:], left[row:]
				e.isa.outer(&t)
			}
		}
	})
}

// updateLower updates the squares of 8×8 on and below the diagonal.
func (e *Engine) updateLower(s *Symmetric, keep float64, left, right []float64, depth int) {
	width := strips(s.size)
	blocks := ceilDiv(width, blockStrips)
	e.Parallel(s.size*s.size*depth/2, blocks*(blocks+1)/2, func(task int) {
		down := int((math.Sqrt(float64(8*task+1)) - 1) / 2)
		first := (task - down*(down+1)/2) * blockStrips
		t := outerTile{
			depth: depth, keep: keep,
			dstRow: strip, dstStrip: s.stripLength(),
			xRow: 1, xDepth: strip,
			y: right[first*depth*strip:], yDepth: strip, yStrip: depth * strip,
			ahead: 8 * strip * 8, aheadStep: strip * 8,
		}
		for row := down * blockStrips; row < min((down+1)*blockStrips, width); row++ {
			t.strips = min(blockStrips, row+1-first)
			e.sweep(&t, strip, s.data[s.index(row*strip, first*strip):], left[row*depth*strip:], 0)
		}
	})
}

// mirror copies the squares below the diagonal to their places above it.
func (e *Engine) mirror(s *Symmetric) {
	e.Parallel(s.size*s.size*memoryCost, strips(s.size), func(column int) {
		for row := range column {
			above := (*[strip * strip]float64)(s.data[s.index(row*strip, column*strip):])
			below := (*[strip * strip]float64)(s.data[s.index(column*strip, row*strip):])
			for i := range strip {
				for j := range strip {
					above[i*strip+j] = below[j*strip+i]
				}
			}
		}
	})
}
