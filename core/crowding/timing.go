package crowding

import (
	"slices"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/portfolio"
)

// Timing compares ways to weight factors, over the months in which all of them have a percentile.
type Timing struct {
	Cost       float64    // the highest of the factors'
	Strategies []Strategy // equal weights come first
}

// Strategy is a long-short portfolio that nets the factors' legs, and is rebalanced at month ends.
type Strategy struct {
	Name string
	portfolio.Ledger
	Lead factortest.Estimate // its return over that of equal weights, after costs
}

var rules = []struct {
	name   string
	weight func(percentile float64) float64 // 1 at the median
}{
	{"equal", func(float64) float64 { return 1 }},
	{"toward_crowded", func(p float64) float64 { return 2 * p }},
	{"away_from_crowded", func(p float64) float64 { return 2 * (1 - p) }},
}

// Time weights factors of one market by their composites' percentiles. The weights of several factors sum to 1, and
// that of a single one moves between 0 and 2. It returns nil if there is no period to hold them in.
func Time(factors []*Result) *Timing {
	t, market := &Timing{}, factors[0].market
	for _, f := range factors {
		t.Cost = max(t.Cost, *f.Cost)
	}
	months := sharedMonths(factors)
	if len(months) == 0 || months[0][0].row == len(market.Dates) {
		return nil
	}
	for _, rule := range rules {
		account, coming := market.Open(portfolio.Holdings{}, t.Cost), months
		for row := months[0][0].row; row < len(market.Dates); row++ {
			if len(coming) > 0 && coming[0][0].row == row {
				account.Rebalance(row, netted(coming[0], rule.weight, len(market.Assets)))
				coming = coming[1:]
			}
			account.Hold(row)
		}
		t.Strategies = append(t.Strategies, Strategy{Name: rule.name, Ledger: account.Ledger()})
	}
	for i, s := range t.Strategies {
		lead := slices.Clone(s.Net)
		for row, equal := range t.Strategies[0].Net {
			lead[row] -= equal
		}
		t.Strategies[i].Lead = factortest.Mean(lead)
	}
	return t
}

// sharedMonths returns every factor's reading at each month end at which all have a percentile.
func sharedMonths(factors []*Result) (months [][]*Reading) {
	byRow := make([][]*Reading, len(factors[0].market.Dates)+1)
	for _, f := range factors {
		for k := range f.Months {
			if r := &f.Months[k]; r.Judged() {
				byRow[r.row] = append(byRow[r.row], r)
			}
		}
	}
	return slices.DeleteFunc(byRow, func(readings []*Reading) bool { return len(readings) < len(factors) })
}

func netted(readings []*Reading, weight func(float64) float64, assets int) (target portfolio.Holdings) {
	weights, total := make([]float64, assets), 0.0
	for _, r := range readings {
		w := weight(r.Percentiles[Composite])
		for p := range r.short.Beside(r.long) {
			weights[p.Asset] += w * (p.To - p.From)
		}
		total += w
	}
	if len(readings) == 1 {
		total = 1
	}
	for asset, w := range weights {
		target.Add(asset, w/total)
	}
	return target
}
