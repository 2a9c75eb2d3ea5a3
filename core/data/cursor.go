package data

import (
	"maps"
	"slices"
)

// cursor walks along a block's timeline, and holds the chosen candidates' factors as of where it stands.
type cursor struct {
	*block
	chosen []int // among the block's candidates, ascending

	known   int             // the number of entries passed
	latest  []int           // each asset's latest row, or −1
	seen    map[string]bool // the labels passed
	factors []factor
}

// factor is one row of exposures.
type factor struct {
	name   string
	values []float64
}

// moveTo takes in the first known entries of the timeline, and no others.
func (c *cursor) moveTo(known, assets int) {
	if c.latest == nil || known < c.known {
		c.known, c.latest, c.seen = 0, slices.Repeat([]int{-1}, assets), map[string]bool{}
	}
	for _, e := range c.timeline[c.known:known] {
		c.latest[e.asset] = e.row
		if c.Industries && c.labels[e.row] != "" {
			c.seen[c.labels[e.row]] = true
		}
	}
	c.known, c.factors = known, nil
	if c.Industries {
		for _, label := range slices.Sorted(maps.Keys(c.seen)) {
			c.factors = append(c.factors, factor{label, c.dummy(label, c.latest)})
		}
		return
	}
	for _, candidate := range c.chosen {
		c.factors = append(c.factors, factor{c.candidates[candidate], c.exposure(candidate, c.latest)})
	}
}
