package signals

import (
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
)

// staleMonths is how long after its period's end the latest statement still counts. An annual report that is awaited
// until May is 16 months old when the next replaces it.
const staleMonths = 18

// flow says over which span of time the items of statements are read.
type flow uint8

const (
	asReported flow = iota
	trailingYear
	singleQuarter
)

// withFlow compiles the argument of a function that changes how statements are read.
func withFlow(f flow) func(call) *node {
	return func(c call) *node {
		c.flow = f
		return c.arg(0)
	}
}

// ledger is one item of an asset's statements by fiscal quarter, in the latest versions that have been entered.
type ledger struct {
	first  int
	values []float64
}

func (l ledger) at(quarter int) float64 {
	if quarter < l.first {
		return nan
	}
	return l.values[quarter-l.first]
}

// read converts the item from the span that it is reported for to the one that is wanted.
func (l ledger) read(quarter int, reported data.Flows, wanted flow) float64 {
	value, intoYear := l.at(quarter), quarter%4
	switch {
	case wanted == trailingYear && reported == data.YearToDate && intoYear != 0:
		return value + l.at(quarter-intoYear) - l.at(quarter-4)
	case wanted == trailingYear && reported == data.SingleQuarter:
		return value + l.at(quarter-1) + l.at(quarter-2) + l.at(quarter-3)
	case wanted == singleQuarter && reported == data.YearToDate && intoYear != 1:
		return value - l.at(quarter-1)
	case wanted == singleQuarter && reported == data.TrailingYear:
		return nan
	}
	return value
}

// item reads a column of statements. Each point sees the filings up to its period, and counts back from the latest
// quarter among them. A restatement replaces only the cells that it fills.
func (c *compiler) item(r *data.Reports, column int, p place) *node {
	if p.block.Library.measureOf(r.Items[column]) == Balance {
		p.flow = asReported
	}
	monthOf := c.calendar.ordinals[months]
	return c.node(fmt.Sprint("item ", r.Name, ".", column, " ", p.flow), p.on, nil, func(n *node) {
		n.perAsset = true
		n.run = func(w *worker, dst []float64, _ [][]float64) {
			coming := r.Filings[w.asset]
			if len(coming) == 0 {
				fill(dst, nan)
				return
			}
			first, last := coming[0].Quarter, coming[0].Quarter
			for _, filing := range coming {
				first, last = min(first, filing.Quarter), max(last, filing.Quarter)
			}
			known, latest := ledger{first, resize(&w.scratch, last-first+1)}, first-1
			fill(known.values, nan)
			for i, period := range p.on.periods {
				for ; len(coming) > 0 && coming[0].Period <= period; coming = coming[1:] {
					if value := r.Values.At(coming[0].Row, column); !math.IsNaN(value) {
						known.values[coming[0].Quarter-first] = value
					}
					latest = max(latest, coming[0].Quarter)
				}
				quarter := latest
				if p.on.back != nil {
					quarter -= p.on.back[i]
				}
				if dst[i] = nan; monthOf[period]-r.EndMonth(latest) <= staleMonths {
					dst[i] = finite(known.read(quarter, r.Flows, p.flow))
				}
			}
		}
	})
}

// announced is 1 in the periods that bring an asset's first statement for a new quarter.
func (c *compiler) announced(p place) *node {
	dated := slices.DeleteFunc(slices.Clone(c.Panel.Reports()), func(r *data.Reports) bool { return !r.Announced })
	if len(dated) == 0 {
		return c.lacking("statements with announcement dates", p.on)
	}
	return c.sample(c.source(announcedName, c.dense, func(asset int, dst []float64) {
		clear(dst)
		for _, r := range dated {
			latest := 0
			for _, filing := range r.Filings[asset] {
				// The first period also brings all that was announced before it.
				if filing.Quarter > latest && filing.Period > 0 && filing.Period < len(dst) {
					dst[filing.Period] = 1
				}
				latest = max(latest, filing.Quarter)
			}
		}
	}), p.on)
}
