package data

import (
	"math"
	"slices"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/risk"
)

// Flows says which span of time the items of income and cash flow statements cover.
type Flows string

// The ways to report flows.
const (
	YearToDate    Flows = "year_to_date"
	SingleQuarter Flows = "quarter"
	TrailingYear  Flows = "year"
)

// flowHeadings name items that are flows and keep their sign, as plainHeading spells them, best first.
var flowHeadings = strings.Fields("revenue totalrevenue sales saleq revtq 营业收入 营业总收入 " +
	"capex capitalexpenditure capxy cpayacqconstfiolta")

// For the year to date, a first quarter has about a quarter of the fourth before it, and a second about twice the
// first. Otherwise both ratios are near 1.
const newYearBelow, secondQuarterAbove = 0.45, 1.5

// steps are an item's ratios to the quarter before, by the quarter of the year; the fourth is 0.
type steps [4][]float64

func (r *Reports) stepsOf(filings []Filing, item int) (s steps) {
	values := map[int]float64{}
	for _, filing := range filings {
		values[filing.Quarter] = r.Values.At(filing.Row, item)
	}
	for quarter, value := range values {
		if before := values[quarter-1]; before != 0 && value/before > 0 {
			s[quarter%4] = append(s[quarter%4], value/before)
		}
	}
	return s
}

// usual returns the median step into a quarter, or NaN if there are too few to tell.
func (s steps) usual(quarter int) float64 {
	if len(s[quarter]) < 3 {
		return math.NaN()
	}
	return median(slices.Sorted(slices.Values(s[quarter])))
}

// checkFlows refuses flows that evidently cover another span than is said.
func (r *Reports) checkFlows(name string, assets []string) error {
	item := findHeading(r.Items, flowHeadings)
	if item < 0 {
		return nil
	}
	var all steps
	for asset, filings := range r.Filings {
		own := r.stepsOf(filings, item)
		for quarter := range own {
			if r.Flows == YearToDate && own.usual(quarter) < newYearBelow && own.usual(1) > 1 &&
				own.usual((quarter+1)%4) > secondQuarterAbove {
				return risk.OptionErrorf("year_end", "by its %s in %s, the fiscal year of %s does not end in %s; set "+
					`year_end or, if fiscal years differ, give single quarters and set flows = "quarter"`,
					r.Items[item], name, assets[asset], time.Month(r.YearEnd))
			}
			all[quarter] = append(all[quarter], own[quarter]...)
		}
	}
	switch {
	case r.Flows == YearToDate && all.usual(1) >= newYearBelow:
		return risk.OptionErrorf("flows", "%s in %s does not start afresh with each fiscal year, so it is not for the "+
			`year to date; set flows = "quarter" or "year"`, r.Items[item], name)
	case r.Flows != YearToDate && all.usual(1) < newYearBelow && all.usual(2) > secondQuarterAbove:
		return risk.OptionErrorf("flows", `%s in %s adds up over each fiscal year; set flows = %q`,
			r.Items[item], name, YearToDate)
	}
	return nil
}
