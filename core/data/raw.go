package data

import (
	"maps"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/rank"
)

// Raw walks through a view's exposures as they were given: not standardised, and NaN where they are missing.
// Between its moves, any number of goroutines may read it.
type Raw struct {
	Columns []RawColumn // without industries, or the column of ones that a block adds

	panel      *Panel
	everyone   []bool
	cursors    []*rawCursor
	industries *rawCursor // of the view's first block of them; may be nil
}

type rawCursor struct {
	cursor
	fresh bool // its last move took in new rows

	period, renewed int // of its last move, and of the last that was fresh, which is −1 before any
	longestWait     int
}

// RawColumn is one exposure of a [Raw].
type RawColumn struct {
	Name        string
	Standardize Standardize // as its block asks

	from      *rawCursor
	candidate int
}

// Without returns a view of those of v's candidates that another view lacks.
func (v *View) Without(other *View) *View {
	rest, unwanted := &View{panel: v.panel, members: make([]bool, len(v.members))}, other.Names()
	for _, c := range v.cursors {
		chosen := slices.DeleteFunc(slices.Clone(c.chosen), func(i int) bool {
			return slices.Contains(unwanted, c.candidates[i])
		})
		if len(chosen) > 0 {
			rest.cursors = append(rest.cursors, &cursor{block: c.block, chosen: chosen})
		}
	}
	return rest
}

// Raw returns a walk through the view's exposures, which leaves the view as it is.
func (v *View) Raw() *Raw {
	r := &Raw{panel: v.panel, everyone: slices.Repeat([]bool{true}, len(v.members))}
	for _, c := range v.cursors {
		own := &rawCursor{block: c.block, chosen: c.chosen, renewed: -1}
		if r.cursors = append(r.cursors, own); c.Industries && r.industries == nil {
			r.industries = own
		}
		for _, candidate := range c.chosen {
			if !c.Industries && (!c.Market || candidate > 0) {
				r.Columns = append(r.Columns, RawColumn{c.candidates[candidate], c.Standardize, own, candidate})
			}
		}
	}
	return r
}

// First returns the first period before which a row of some column is known, or else the number of periods.
func (r *Raw) First() int {
	first := len(r.panel.Dates)
	for _, c := range r.Columns {
		first = min(first, r.panel.firstAfter(c.from.timeline[0].known))
	}
	return first
}

// MoveBefore takes in the rows that are known at the close before a period.
func (r *Raw) MoveBefore(period int) {
	date := r.panel.closeBefore(period)
	for _, c := range r.cursors {
		if c.period, c.fresh = period, c.moveTo(c.knownAt(date), r.everyone); !c.fresh {
			continue
		}
		if c.renewed >= 0 {
			c.longestWait = max(c.longestWait, period-c.renewed)
		}
		c.renewed = period
	}
}

// Fresh reports whether the last move was the first, or took in rows of the column's block.
func (c RawColumn) Fresh() bool { return c.from.fresh }

// Entries returns, for each block that has a column, a number for each asset's latest row: −1 if it has none, and
// otherwise one that grows with each new row. They are valid until the next move.
func (r *Raw) Entries() (entries [][]int) {
	for _, c := range r.cursors {
		if slices.ContainsFunc(r.Columns, func(column RawColumn) bool { return column.from == c }) {
			entries = append(entries, c.latest)
		}
	}
	return entries
}

// At returns an asset's latest value.
func (c RawColumn) At(asset int) float64 { return c.from.given(c.candidate, asset) }

// Has reports whether an asset has a value.
func (c RawColumn) Has(asset int) bool { return !math.IsNaN(c.from.given(c.candidate, asset)) }

// Read sets dst to the latest value of each of the panel's assets.
func (c RawColumn) Read(dst []float64) {
	for asset := range dst {
		dst[asset] = c.from.given(c.candidate, asset)
	}
}

// Standardized sets dst to what a model would get of values that were read and ranked. The two must not overlap.
func (c RawColumn) Standardized(dst, values []float64, order *rank.Order) {
	if c.Standardize == Rank { // the same scores, without searching for each rank again
		order.Scores(dst)
		return
	}
	c.Standardize.applyTo(dst, values, order.AppendSorted(dst[:0], values), dst) // only ranks read sorted to the end
}

// Stale returns the period before which the column's block last had new rows, and whether the moves since have gone
// more than twice as far as they ever did without any.
func (c RawColumn) Stale() (since int, stale bool) {
	from := c.from
	return from.renewed, from.longestWait > 0 && from.period-from.renewed > 2*from.longestWait
}

// Industry is the assets that have a label, which is empty for those that have none.
type Industry struct {
	Label  string
	Assets []int
}

// Industries divides all the assets by the view's first block of industries, in the order of the labels.
// If the last move cannot have changed them, it returns those given.
func (r *Raw) Industries(last []Industry) []Industry {
	c := r.industries
	switch {
	case last != nil && (c == nil || !c.fresh):
		return last
	case c == nil:
		return []Industry{{Assets: sequence(len(r.everyone))}}
	}
	members := map[string][]int{}
	for asset, at := range c.latest {
		label := ""
		if at >= 0 {
			label = c.labels[c.timeline[at].row]
		}
		members[label] = append(members[label], asset)
	}
	var industries []Industry
	for _, label := range slices.Sorted(maps.Keys(members)) {
		industries = append(industries, Industry{label, members[label]})
	}
	return industries
}

// Dated reports whether the rows of some column have dates.
func (r *Raw) Dated() bool {
	return slices.ContainsFunc(r.Columns, func(c RawColumn) bool { return !c.from.timeline[0].date.IsZero() })
}
