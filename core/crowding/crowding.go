// Package crowding measures how crowded a factor is against its own past, and tests whether that foretells anything.
//
// At each month end the assets are sorted by the factor. Eight indicators describe the two extreme quantiles, and a
// composite condenses them. Whatever is dated by a close uses nothing that became known after it.
package crowding

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/signals"
)

// The measures: the indicators, and then their composite. Higher is more crowded.
const (
	SpreadEP = iota
	SpreadBP
	SpreadSP
	PairwiseCorrelation
	VolatilityToMarket
	VolatilityToShort
	Reversal3Years
	Reversal4Years
	Composite

	Indicators = Composite
	Measures   = Composite + 1
	Valuations = SpreadSP + 1
)

// Names are those of the measures.
var Names = [Measures]string{
	"spread_ep", "spread_bp", "spread_sp", "pairwise_correlation", "volatility_to_market", "volatility_to_short",
	"reversal_3y", "reversal_4y", "composite",
}

// Settings are the choices that need no data. Zero values take defaults.
type Settings struct {
	Quantiles  int      // the legs are the highest and the lowest; the default is 10
	Window     int      // periods of correlations and volatilities; the default is 3 months, or 12 periods if more
	MinListed  *int     // periods that a new listing waits; the default is 100 trading days
	History    int      // months in which a percentile is taken; the default is 36
	MinHistory int      // the fewest months for a percentile, or to enter the composite; the default is 12
	Threshold  float64  // the percentile, as a fraction, above which a factor is crowded; the default is 0.9
	Cost       *float64 // of timing, for each unit of value bought or sold; the default is 0.001
	Seed       uint64   // of the predictors
}

// Resolve checks the settings, and fills in their defaults.
func (s Settings) Resolve(periodsPerYear float64) (Settings, error) {
	s.Quantiles, s.Threshold = cmp.Or(s.Quantiles, 10), cmp.Or(s.Threshold, 0.9)
	s.Window = cmp.Or(s.Window, max(12, int(math.Round(periodsPerYear/4))))
	s.MinListed = cmp.Or(s.MinListed, new(int(math.Round(periodsPerYear*100/252))))
	s.History, s.Cost = cmp.Or(s.History, 36), cmp.Or(s.Cost, new(0.001))
	s.MinHistory = cmp.Or(s.MinHistory, min(12, s.History))
	switch highest := float64(s.History) / float64(s.History+1); {
	case s.Quantiles < 2 || s.Quantiles > 100:
		return s, risk.OptionErrorf("quantiles", "must be from 2 to 100")
	case s.Window < 3:
		return s, risk.OptionErrorf("window", "must be at least 3 periods")
	case *s.MinListed < 0:
		return s, risk.OptionErrorf("min_listed", "cannot be negative")
	case s.History < 3:
		return s, risk.OptionErrorf("history", "must be at least 3 months")
	case s.MinHistory < 3 || s.MinHistory > s.History:
		return s, risk.OptionErrorf("min_history", "must be from 3 months to the history, which is %d", s.History)
	case !(s.Threshold > 0 && s.Threshold < 1):
		return s, risk.OptionErrorf("threshold", "must be a fraction between 0 and 1; the 90th percentile is 0.9")
	case s.Threshold >= highest:
		return s, risk.OptionErrorf("threshold", "%v can never be passed, as the highest of %d months is at %.3f; "+
			"lower it, or lengthen the history", s.Threshold, s.History, highest)
	}
	return s, portfolio.CheckCost(*s.Cost)
}

// Part is one of the exposures that a factor blends.
type Part struct {
	Name    string
	Negated bool // its low values are the long leg
}

// Inputs name columns of a panel's exposures.
type Inputs struct {
	Parts      []Part
	Valuations [Valuations]string // E/P, B/P and S/P; one that is empty is lacking
	Flags      []string           // an asset is left out while one of these is other than 0
}

// Setup is a job, ready to run.
type Setup struct {
	Settings // resolved
	Inputs

	Panel     *data.Panel
	Tape      *screen.Tape
	Market    *portfolio.Market
	Exposures *data.View // it has all the Inputs

	Predictors []Predictor // of the direction; without any, nothing is measured weekly
	Workers    int
}

// Reading is a factor's crowding at one close. What cannot be computed is NaN.
type Reading struct {
	Date        time.Time
	Values      [Measures]float64
	Percentiles [Measures]float64   // fractions: the rank among the latest n months, over n + 1
	Weights     [Indicators]float64 // in the composite, of each standardised indicator
	Crowded     bool                // the composite's percentile is above the threshold

	row         int // the first after the close
	monthEnd    bool
	long, short portfolio.Holdings // each sums to 1; empty if the assets could not be sorted
	eligible    []int
}

// Result is a factor's crowding through time.
type Result struct {
	Settings
	Inputs

	Months []Reading // at each month end, from the first at which the assets can be sorted
	Today  Reading   // at the last close, which may be the last of those

	Correlations []Correlation
	Direction    *Direction // nil without predictors, or with too few weeks
	Step         string     // of the direction: "week", or "month" for monthly returns
	Lacking      []string   // what is missing from today's reading, and why
	Warnings     []string

	market  *portfolio.Market
	returns []float64 // of the long leg less the short, by row; NaN until they are held
}

// Run measures a factor.
func Run(ctx context.Context, s Setup) (*Result, error) {
	var weekEnds []int
	if len(s.Predictors) > 0 {
		weekEnds = signals.EveryWeek.Ends(s.Panel)
	}
	sorter := newSorter(&s)
	readings, returns, err := s.observe(ctx, sorter, weekEnds)
	if err != nil {
		return nil, err
	}
	r := &Result{Settings: s.Settings, Inputs: s.Inputs, market: s.Market, returns: returns, Step: "week"}
	if s.Panel.PeriodsPerYear <= 12 {
		r.Step = "month"
	}
	var weeks []Reading
	for i, reading := range readings {
		if _, found := slices.BinarySearch(weekEnds, reading.row-1); found {
			weeks = append(weeks, reading)
		}
		if reading.monthEnd || i == len(readings)-1 {
			r.Today = s.judge(r.Months, reading)
		}
		if reading.monthEnd {
			r.Months = append(r.Months, r.Today)
		}
	}
	r.Correlations, r.Lacking, r.Warnings = r.correlate(), r.lacking(), sorter.stale()
	if len(s.Predictors) > 0 {
		err = r.forecastDirection(ctx, &s, weeks)
	}
	return r, err
}

// Judged reports whether there is history enough to say if the factor is crowded.
func (r Reading) Judged() bool { return !math.IsNaN(r.Percentiles[Composite]) }

// Elevated returns the indicators that stand above the threshold today.
func (r *Result) Elevated() (names []string) {
	for i, percentile := range r.Today.Percentiles[:Indicators] {
		if percentile > r.Threshold {
			names = append(names, Names[i])
		}
	}
	return names
}

func (r *Result) lacking() (reasons []string) {
	if len(r.Today.long.Assets) == 0 {
		return []string{"every indicator, as the last close has fewer than " + r.needed(r.Flags)}
	}
	for i, name := range Names {
		why := ""
		switch absent := math.IsNaN(r.Today.Values[i]); {
		case i == Composite && absent:
			why = fmt.Sprintf("no indicator has varied over %d months", r.MinHistory)
		case absent:
			why = r.whyAbsent(i)
		case math.IsNaN(r.Today.Percentiles[i]):
			name, why = "a percentile of "+name, fmt.Sprintf("it takes %d months of values", r.MinHistory)
		default:
			continue
		}
		reasons = append(reasons, name+", as "+why)
	}
	return reasons
}

func (r *Result) whyAbsent(indicator int) string {
	switch {
	case indicator < Valuations && r.Valuations[indicator] == "":
		v := UsualValuations[indicator]
		return fmt.Sprintf("no exposure is named %s (set %s)", v.Names[0], v.Setting)
	case indicator < Valuations:
		return fmt.Sprintf("a leg has no value of %q", r.Valuations[indicator])
	case indicator < Reversal3Years:
		return fmt.Sprintf("it takes %d periods of the legs' returns", r.Window)
	}
	return fmt.Sprintf("it takes %d years of the factor's returns", reversalYears(indicator))
}

// UsualValuations has the setting that names each valuation, and the names by which it is found without one.
var UsualValuations = [Valuations]struct {
	Setting string
	Names   []string
}{
	{"earnings_to_price", []string{"ep", "e/p", "ep_ttm", "earnings_to_price", "earnings_yield"}},
	{"book_to_price", []string{"bp", "b/p", "bm", "bp_lr", "book_to_price", "book_to_market"}},
	{"sales_to_price", []string{"sp", "s/p", "sp_ttm", "sales_to_price"}},
}

// UsualFlags are the names of the flag for special treatment on China's exchanges.
var UsualFlags = []string{"is_st", "isst", "st"}

func nans(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
