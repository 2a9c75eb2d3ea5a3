package signals

import (
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
)

// returns are simple, and missing where screening has removed them by the date for which the worker computes.
func (c *compiler) returns(p place) *node {
	return c.sample(c.node(returnsName, c.dense, nil, func(n *node) {
		n.perAsset, n.screened = true, true
		n.run = func(w *worker, dst []float64, _ [][]float64) {
			w.readColumn(dst, n, c.Market().Returns)
			for _, removal := range w.removals {
				dst[removal.period] = nan
			}
		}
	}), p.on)
}

func (c *compiler) matrix(name string, values kernel.Matrix, on *grid) *node {
	if on == c.dense {
		return c.node(name, on, nil, func(n *node) {
			n.perAsset, n.run = true, func(w *worker, dst []float64, _ [][]float64) { w.readColumn(dst, n, values) }
		})
	}
	return c.source(name, on, func(asset int, dst []float64) {
		column, stride := values.Data[asset:], values.Stride
		for i, period := range on.periods {
			dst[i] = column[period*stride]
		}
	})
}

// field has each asset's latest value, unless it is of trading.
func (c *compiler) field(name string, values kernel.Matrix, p place) *node {
	latest := c.matrix("field "+name, values, p.on)
	if p.block.Library.measureOf(name) != Activity {
		return latest
	}
	renewed := c.Panel.Renewed(name)
	return c.apply("renewed", p.on, func(w *worker, dst []float64, args [][]float64) {
		for i, period := range p.on.periods {
			if dst[i] = args[0][i]; !renewed.At(period, w.asset) {
				dst[i] = nan
			}
		}
	}, latest)
}

// prices are the latest in the file of returns.
func (c *compiler) prices(p place) *node {
	if c.Panel.Prices.Rows == 0 {
		return c.failf(p, `there are no prices, since the returns are not of kind = "prices"; `+
			"read a field, or use cumulative(returns)")
	}
	return c.sample(c.apply("latest", c.dense, func(_ *worker, dst []float64, args [][]float64) {
		latest := nan
		for t, price := range args[0] {
			if !math.IsNaN(price) {
				latest = price
			}
			dst[t] = latest
		}
	}, c.matrix(pricesName, c.Panel.Prices, c.dense)), p.on)
}

// halted is 1 where a listed asset does not trade.
func (c *compiler) halted(p place) *node {
	values := [...]float64{portfolio.Unlisted: nan, portfolio.Halted: 1, portfolio.Outside: 0, portfolio.Eligible: 0}
	return c.source(haltedName, p.on, func(asset int, dst []float64) {
		market := c.Market()
		for i, period := range p.on.periods {
			dst[i] = values[market.Statuses(period + 1)[asset]]
		}
	})
}

func (c *compiler) series(name string, p place) *node {
	returns, err := c.Panel.Series(name, 0, 0)
	if err != nil {
		return c.failf(p, "%w", err)
	}
	return c.sample(c.node("series "+name, c.dense, nil, func(n *node) {
		n.common = slices.Clone(returns)
		c.Panel.MakeSimple(n.common)
	}), p.on)
}

// industries holds the moves of the block that an argument names, and is never run. It is nil for any other argument.
func (c call) industries(arg Expr) *node {
	e, _ := c.follow(arg, c.site)
	name, blocks := e.Name, c.Panel.IndustryNames()
	switch {
	case slices.Contains(blocks, name):
	case name != industryName:
		return nil
	case len(blocks) == 0:
		return c.lacking("an industries block", c.on)
	default:
		name = blocks[0]
	}
	return c.node("industries "+name, c.dense, nil, func(n *node) {
		for asset, memberships := range c.Panel.Memberships(name) {
			for _, m := range memberships {
				n.moves = append(n.moves, move{m, asset})
			}
		}
		slices.SortStableFunc(n.moves, func(a, b move) int { return a.Period - b.Period })
	})
}

// move is an asset's change of industry.
type move struct {
	data.Membership
	asset int
}

// yearsSince counts the years from a date that is written as a number, 20240131.
func yearsSince(c call) *node {
	return c.apply(c.Op, c.on, func(_ *worker, dst []float64, args [][]float64) {
		const secondsPerYear = 365.25 * 24 * 60 * 60
		for i, number := range args[0] {
			if dst[i] = nan; number >= 1e7 && number < 1e8 {
				day := int(number)
				since := time.Date(day/10000, time.Month(day/100%100), day%100, 0, 0, 0, 0, time.UTC)
				dst[i] = float64(c.calendar.dates[c.on.periods[i]].Unix()-since.Unix()) / secondsPerYear
			}
		}
	}, c.arg(0))
}
