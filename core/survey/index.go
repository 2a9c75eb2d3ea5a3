package survey

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/data"
)

// Index is the series that moves most with the assets.
type Index struct {
	Block  Block  // as it reads this series alone
	Series string // its name in an option
	Whole  bool   // it covers every period, as a model needs

	Names int       // for a fund that tracks it; 0 if there is too little to try
	From  time.Time // when that fund is bought
}

// findIndex looks among series of prices, and those that have a file to themselves. Others are factors' returns.
func (d *Draft) findIndex() {
	market, best := meanReturns(d.panel), 0.5
	for _, b := range d.Blocks {
		if b.Role != SeriesRole || b.Panel.Kind != data.Prices && len(b.Panel.Assets) > 1 {
			continue
		}
		for _, column := range b.Panel.Assets {
			index := Index{Block: b, Series: b.Name}
			if len(b.Panel.Assets) > 1 {
				index.Series, index.Block.Column = b.Name+"."+column, column
			}
			returns, _ := d.panel.Series(index.Series, 0, 0) // one that cannot be named has no periods
			var own, means []float64
			var dates []time.Time
			for t, r := range returns {
				if !math.IsNaN(r + market[t]) {
					own, means, dates = append(own, r), append(means, market[t]), append(dates, d.panel.Dates[t])
				}
			}
			if len(dates) < fewestPeriods {
				continue
			}
			if correlation := stat.Correlation(own, means, nil); correlation > best {
				index.Whole = !slices.ContainsFunc(returns[1:], math.IsNaN)
				if b.Layout == data.Wide || len(b.Panel.Assets) == 1 { // or else column could not pick it
					index.planFund(len(d.panel.Assets), dates, int(d.panel.PeriodsPerYear))
				}
				d.Index, best = &index, correlation
			}
		}
	}
}

// planFund holds a fund through the index's last year, or its last third.
func (x *Index) planFund(assets int, dates []time.Time, year int) {
	if assets >= fewestAssets {
		x.Names, x.From = min(40, assets/5), dates[len(dates)-max(1, min(year, len(dates)/3))]
	}
}

// meanReturns has NaN for a period without returns.
func meanReturns(panel *data.Panel) []float64 {
	means := make([]float64, len(panel.Dates))
	for t := range means {
		known := slices.DeleteFunc(slices.Clone(panel.Returns.Row(t)), math.IsNaN)
		means[t] = stat.Mean(known, nil)
	}
	return means
}
