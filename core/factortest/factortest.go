// Package factortest tests whether exposures foretell returns: by rank correlations, sorted portfolios and
// cross-sectional regressions.
//
// A period's returns meet the exposures that were known at the close before it, and figures are dated by the returns.
package factortest

import (
	"cmp"
	"context"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/signals"
)

const (
	defaultQuantiles = 5
	mostQuantiles    = 100

	// DoubleQuantiles is the number of quantiles on each side of a double sort.
	DoubleQuantiles = 5
)

// Settings are the choices that need no data. Zero values take defaults.
type Settings struct {
	Quantiles int      // the default is 5
	Rebalance Schedule // the default is whenever a factor's block has new rows
	Cost      float64  // for each unit of value bought or sold
	Horizons  []int    // in periods; 1 is always among them
	Lags      *int     // of Newey-West errors; the default grows with the number of periods
	Tried     int      // factors in all, with those tested elsewhere; the default is those tested here
}

// Schedule has at most one of its fields set.
type Schedule struct {
	Periods  int
	Calendar signals.Every
}

// Due reports whether a schedule that is set, and starts before the first row, acts before another.
func (s Schedule) Due(p *data.Panel, first, row int) bool {
	if s.Periods > 0 {
		return (row-first)%s.Periods == 0
	}
	return row == first || s.Calendar.Opens(p, row)
}

// Resolve checks the settings, and fills in their defaults for a number of factors.
func (s Settings) Resolve(factors int, periodsPerYear float64) (Settings, error) {
	s.Quantiles, s.Tried = cmp.Or(s.Quantiles, defaultQuantiles), cmp.Or(s.Tried, factors)
	if s.Horizons == nil {
		s.Horizons = usualHorizons(periodsPerYear)
	}
	s.Horizons = slices.Compact(slices.Sorted(slices.Values(append([]int{1}, s.Horizons...))))
	switch {
	case s.Quantiles < 2 || s.Quantiles > mostQuantiles:
		return s, risk.OptionErrorf("quantiles", "must be from 2 to %d", mostQuantiles)
	case s.Rebalance.Periods < 0:
		return s, risk.OptionErrorf("rebalance_every", "must be at least 1")
	case s.Horizons[0] < 1:
		return s, risk.OptionErrorf("horizons", "must each be at least 1")
	case s.Lags != nil && *s.Lags < 0:
		return s, risk.OptionErrorf("lags", "cannot be negative")
	case s.Tried < factors:
		return s, risk.OptionErrorf("tried", "counts the factors tested here too, and those alone are %d", factors)
	}
	return s, portfolio.CheckCost(s.Cost)
}

func usualHorizons(periodsPerYear float64) []int {
	switch {
	case periodsPerYear <= 4:
		return []int{2, 3, 4}
	case periodsPerYear <= 12:
		return []int{2, 3, 6, 12}
	case periodsPerYear <= 52:
		return []int{2, 4, 13, 26}
	}
	return []int{5, 10, 21, 63}
}

// Setup is a test, ready to run.
type Setup struct {
	Settings // resolved

	Panel      *data.Panel
	Tape       *screen.Tape
	Market     *portfolio.Market
	First, End int // the periods First, …, End−1 are tested

	Factors      *data.View    // its industries enter the joint regression
	Controls     *data.View    // the other side of double sorts; it may be empty
	MarketValues kernel.Matrix // shaped as the returns; if it is empty, no portfolio is weighted by value
	Benchmarks   []Benchmark   // for alphas; without any, they are against the mean of the quantiles

	Workers int
}

// Benchmark is a factor's simple return in each of the panel's periods, or NaN.
type Benchmark struct {
	Name    string
	Returns []float64
}

// Run walks through the periods once, with all the factors side by side.
func Run(ctx context.Context, s Setup) (*Result, error) {
	w := newWalk(&s)
	defer w.engine.Rest()
	for period := s.First; period < s.End; period++ {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		w.step(period)
	}
	return w.result(), nil
}

func nans(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
