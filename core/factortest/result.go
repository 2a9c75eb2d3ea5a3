package factortest

import (
	"time"

	"hyfa.dev/hyfa/core/portfolio"
)

// Result is the outcome of a test. Returns are per period. A figure that cannot be computed is NaN.
type Result struct {
	Settings
	Dates          []time.Time
	PeriodsPerYear float64
	Benchmarks     []string // that alphas are against
	Factors        []Factor // in the order of the files
}

// Factor is what was found for one exposure.
type Factor struct {
	Name   string
	Assets []int // in each period, those that have both the exposure and a return

	RankIC     Series // Spearman's correlation with the period's returns
	IC         Series // Pearson's, of the standardised exposure
	Slope      Series // of the returns on the standardised exposure: Fama and MacBeth's regression
	JointSlope Series // the same beside all the other factors, and the industries

	Horizons        []Horizon
	Industries      []IndustryIC // none if the test has no industries
	Autocorrelation float64      // the mean rank correlation of the exposure from one rebalancing to the next
	Rebalances      int
	Stale           bool // its rows stop well before the test does, and the last stand in for the rest

	Sorts       []Sort // equally weighted, and then by value if there are market values
	DoubleSorts []DoubleSort
}

// Series is a figure in each of a result's periods, with its mean.
type Series struct {
	Values []float64
	Estimate
}

// Horizon is how the rank IC holds up further ahead.
type Horizon struct {
	Periods int
	Last    Estimate // with the return of the last of these periods alone, from every date
	Whole   Estimate // with the return over all of them, from each rebalancing
}

// IndustryIC is the mean correlation, within an industry, of the whole market's ranks of exposure and of return.
type IndustryIC struct {
	Label string
	Estimate
}

// Weighting is how a portfolio's members share its value when it is rebalanced.
type Weighting string

// The weightings.
const (
	Equal   Weighting = "equal"
	ByValue Weighting = "value"
)

// Sort is a factor's quantile portfolios. They start once the factor can be sorted by, and run to the end.
type Sort struct {
	Weighting Weighting
	Quantiles []Portfolio // lowest exposures first
	Excess    []Estimate  // each quantile's return over the mean of all
	LongShort Portfolio   // the highest quantile's return less the lowest's, with the costs and turnover of both
	Alpha     Estimate    // of LongShort before costs
	Betas     []Estimate  // on the result's benchmarks
}

// Portfolio is a ledger with its mean returns.
type Portfolio struct {
	portfolio.Ledger
	MeanGross, MeanNet Estimate
}

// DoubleSort is the portfolios of independent sorts by a control and a factor, before costs.
type DoubleSort struct {
	Control   string
	Weighting Weighting

	Means   [DoubleQuantiles][DoubleQuantiles]float64 // by the control's quantile, and then the factor's
	Spreads [DoubleQuantiles]Estimate                 // the factor's highest less its lowest, by the control's quantile
	Spread  Estimate                                  // of each period's mean of those
}
