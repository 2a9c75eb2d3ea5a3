package data

import (
	"maps"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// cursor walks along a block's timeline, and gives the chosen candidates' factors as of where it stands.
type cursor struct {
	*block
	chosen []int // among the block's candidates, ascending

	known  int        // the number of entries passed
	latest []int      // each asset's latest entry, or −1
	held   [][]string // each asset's labels so far

	// Keeping the sorted values of each chosen column makes a new asset cost an insertion, not a sort.
	sorted  [][]float64
	counted int // the leading assets whose values are in sorted
}

// moveTo takes in the first known entries of the timeline, and no others. It reports whether that may have changed
// the factors of the members, which are given for each asset of the panel.
func (c *cursor) moveTo(known int, members []bool) (changed bool) {
	if changed = c.latest == nil || known < c.known; changed {
		c.known, c.latest, c.held = 0, slices.Repeat([]int{-1}, len(members)), make([][]string, len(members))
	}
	for ; c.known < known; c.known++ {
		e := c.timeline[c.known]
		c.latest[e.asset], changed = c.known, changed || members[e.asset]
		if c.Industries && c.labels[e.row] != "" && !slices.Contains(c.held[e.asset], c.labels[e.row]) {
			c.held[e.asset] = append(c.held[e.asset], c.labels[e.row])
		}
	}
	if changed {
		c.counted = 0
	}
	return changed
}

// newest returns when the latest row about any of the assets became known.
func (c *cursor) newest(assets []int) time.Time {
	last := -1
	for _, asset := range assets {
		last = max(last, c.latest[asset])
	}
	if last < 0 {
		return time.Time{}
	}
	return c.timeline[last].known
}

// factors returns the names of the factors among the assets. A label stays once any of them has had it.
func (c *cursor) factors(assets []int) []string {
	if !c.Industries {
		return pick(c.candidates, c.chosen)
	}
	labels := map[string]bool{}
	for _, asset := range assets {
		for _, label := range c.held[asset] {
			labels[label] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}

// fillDummies sets a 1 in the row of each asset's latest label. The rest of dst must be zero.
func (c *cursor) fillDummies(dst kernel.Matrix, labels []string, assets []int) {
	rows := indexOf(labels)
	for i, asset := range assets {
		if at := c.latest[asset]; at >= 0 {
			if row, ok := rows[c.labels[c.timeline[at].row]]; ok {
				dst.Set(row, i, 1)
			}
		}
	}
}

// fillExposures sets a row of dst to each chosen column, standardised across the assets.
func (c *cursor) fillExposures(dst kernel.Matrix, assets []int) {
	if c.counted == 0 {
		c.sorted = make([][]float64, len(c.chosen))
	}
	for row, candidate := range c.chosen {
		values := dst.Row(row)
		for i, asset := range assets {
			values[i] = c.given(candidate, asset)
		}
		c.sorted[row] = mergeInto(c.sorted[row], values[c.counted:])
		c.Standardize.apply(values, c.sorted[row])
	}
	c.counted = len(assets)
}

// given returns an asset's latest value of a candidate, or NaN.
func (c *cursor) given(candidate, asset int) float64 {
	if c.Market {
		if candidate--; candidate < 0 {
			return 1
		}
	}
	if c.latest[asset] < 0 {
		return math.NaN()
	}
	return c.values.At(c.timeline[c.latest[asset]].row, candidate)
}

// mergeInto returns sorted with those of values that are not NaN, still in order.
func mergeInto(sorted, values []float64) []float64 {
	added := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(added)
	old, next := len(sorted)-1, len(added)-1
	sorted = append(sorted, added...)
	for next >= 0 {
		if at := old + next + 1; old >= 0 && sorted[old] > added[next] {
			sorted[at], old = sorted[old], old-1
		} else {
			sorted[at], next = added[next], next-1
		}
	}
	return sorted
}
