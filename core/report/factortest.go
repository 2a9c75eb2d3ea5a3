package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/internal/grid"
)

const (
	icTable        = "ic"
	quantilesTable = "quantiles"
)

var factorTestKind = jobKind{
	tables: []string{icTable, quantilesTable},
	report: func(job core.JobResult, _ []core.JobResult) jobReport {
		return factorReport{job.Outcome.(*core.FactorsTested)}
	},
}

type factorReport struct{ *core.FactorsTested }

func (r factorReport) settings() object {
	var names []string
	for _, f := range r.Factors {
		names = append(names, f.Name)
	}
	settings := withoutUnset(object{"market_value": r.Job.MarketValue, "rebalance_every": pace(r.Rebalance)})
	if r.Lags != nil {
		settings["lags"] = *r.Lags
	}
	maps.Copy(settings, map[string]any{
		"exposures": names, "from": data.FormatDate(r.Dates[0]), "to": data.FormatDate(r.Dates[len(r.Dates)-1]),
		"quantiles": r.Quantiles, "cost": r.Cost, "horizons": r.Horizons, "tried": r.Tried,
		"alpha_against": list(r.Job.AlphaAgainst), "double_sort": list(r.Job.DoubleSort),
	})
	return settings
}

// pace spells a schedule as rebalance_every does.
func pace(s factortest.Schedule) any {
	if s.Calendar != "" {
		return string(s.Calendar)
	}
	return s.Periods
}

// ranked returns the factors, those with the most certain rank IC first.
func (r factorReport) ranked() []*factortest.Factor {
	factors := make([]*factortest.Factor, len(r.Factors))
	for k := range factors {
		factors[k] = &r.Factors[k]
	}
	slices.SortStableFunc(factors, func(a, b *factortest.Factor) int {
		return cmp.Compare(math.Abs(b.RankIC.T()), math.Abs(a.RankIC.T()))
	})
	return factors
}

func (r factorReport) annual(e factortest.Estimate) float64 { return e.Mean * r.PeriodsPerYear }

func (r factorReport) span() string {
	return fmt.Sprintf("%s from %s to %s", count(len(r.Dates), "period"),
		data.FormatDate(r.Dates[0]), data.FormatDate(r.Dates[len(r.Dates)-1]))
}

// passing counts the factors whose rank IC is significant by one of its p values.
func (r factorReport) passing(p func(factortest.Estimate) float64) (n int) {
	for _, f := range r.Factors {
		if p(f.RankIC.Estimate) < backtest.Significance {
			n++
		}
	}
	return n
}

func (r factorReport) verdict() string {
	passing := r.passing(func(e factortest.Estimate) float64 { return e.Holm })
	switch best := quoted(r.ranked()[0].Name); {
	case len(r.Factors) == 1 && passing == 1:
		return best + " foretells returns beyond chance."
	case len(r.Factors) == 1:
		return best + " does not foretell returns beyond chance."
	case passing == 0:
		return fmt.Sprintf("None of %d factors foretells returns beyond chance.", len(r.Factors))
	case passing == 1:
		return fmt.Sprintf("Of %d factors, only %s foretells returns beyond chance.", len(r.Factors), best)
	}
	return fmt.Sprintf("%d of %d factors foretell returns beyond chance.", passing, len(r.Factors))
}

func (r factorReport) paragraphs() []string {
	g := grid.Grid{
		Title:  fmt.Sprintf("Factor test %s: %s", quoted(grid.Printable(r.Job.Name)), r.span()),
		Header: []string{"Factor", "Rank IC", "t", "Holm p", "Long-short", "t", "Alpha t", "Turnover", "Joint t"},
	}
	for _, f := range r.ranked() {
		equal := f.Sorts[0]
		g.Rows = append(g.Rows, []string{
			f.Name, fixed(f.RankIC.Mean, 4), fixed(f.RankIC.T(), 2), chance(f.RankIC.Holm),
			percent(r.annual(equal.LongShort.MeanGross), 1), fixed(equal.LongShort.MeanGross.T(), 2),
			fixed(equal.Alpha.T(), 2), fixed(equal.LongShort.Performance().Turnover, 1), fixed(f.JointSlope.T(), 2),
		})
	}
	return []string{g.Figures(), grid.Printable(r.verdict()) + "\nHolm's p allows for " + count(r.Tried, "factor") +
		" tried. Long-short returns and turnover are annual, equally weighted and before costs."}
}
