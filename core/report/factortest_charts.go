package report

import (
	"math"
	"slices"
	"strconv"
	"time"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/report/page"
)

const (
	mostQuantilesShown = 10
	mostFineSheets     = 20 // with more, lines have less detail
)

// The colours of the lowest and highest quantile, and of each weighting.
var (
	lowestKey, highestKey = page.Key{Name: "Lowest", Ink: 1}, page.Key{Name: "Highest", Ink: 2}
	weightingInks         = map[factortest.Weighting]page.Ink{factortest.Equal: 3, factortest.ByValue: 4}
)

func weightingKey(w factortest.Weighting) page.Key {
	return page.Key{Name: weightingWords[w], Ink: weightingInks[w]}
}

func (r factorReport) charts(f *factortest.Factor) page.Panels {
	var panels page.Panels
	if len(f.Sorts[0].LongShort.Dates) > 1 {
		panels = page.Panels{r.quantileBars(f), r.quantileLines(f.Sorts[0]), r.longShortLines(f), r.turnoverLines(f)}
	}
	return append(panels, r.icLines(f), icHistogram(f),
		horizonBars(f, "Decay: rank IC with one later period", "The return of the nth period ahead",
			func(h factortest.Horizon) factortest.Estimate { return h.Last }),
		horizonBars(f, "Rank IC by holding period", "The return over n periods from each rebalancing",
			func(h factortest.Horizon) factortest.Estimate { return h.Whole }))
}

func (r factorReport) lines(title string, dates []time.Time, level float64, series ...page.Series) page.Lines {
	return page.Lines{
		Title: title, Dates: dates, Series: series, Rules: []float64{level},
		Panel: true, Keyed: true, Rough: len(r.Factors) > mostFineSheets,
	}
}

// addEstimates adds a series of bars, with whiskers of two standard errors.
func addEstimates(bars *page.Bars, key page.Key, estimates []factortest.Estimate, scale float64) {
	series, margins := page.Series{Key: key}, []float64{}
	for _, e := range estimates {
		series.Values, margins = append(series.Values, scale*e.Mean), append(margins, 2*scale*e.Stderr)
	}
	bars.Series, bars.Margins = append(bars.Series, series), append(bars.Margins, margins)
}

func (r factorReport) quantileBars(f *factortest.Factor) page.Bars {
	bars := page.Bars{Title: "Return over the mean of the quantiles, % a year", Labels: make([]string, r.Quantiles)}
	for q := 0; q < r.Quantiles; q += (r.Quantiles + mostQuantilesShown - 1) / mostQuantilesShown {
		bars.Labels[q] = strconv.Itoa(q + 1)
	}
	for _, sort := range f.Sorts {
		addEstimates(&bars, weightingKey(sort.Weighting), sort.Excess, 100*r.PeriodsPerYear)
	}
	return bars
}

func (r factorReport) quantileLines(sort factortest.Sort) page.Lines {
	last := len(sort.Quantiles) - 1
	chart := r.lines("Value of each quantile, equally weighted", sort.LongShort.Dates, 1,
		page.Series{Key: highestKey, Values: portfolio.Compound(sort.Quantiles[last].Gross)},
		page.Series{Key: lowestKey, Values: portfolio.Compound(sort.Quantiles[0].Gross)})
	for q := 1; q < last; q += (last + mostQuantilesShown) / mostQuantilesShown {
		values := portfolio.Compound(sort.Quantiles[q].Gross)
		chart.Series = append(chart.Series, page.Series{Values: values})
		chart.Least = append(chart.Least, slices.Min(values), slices.Max(values))
	}
	chart.Scale = page.Logarithmic
	return chart
}

func (r factorReport) longShortLines(f *factortest.Factor) page.Lines {
	equal := f.Sorts[0].LongShort
	chart := r.lines("Value of the long-short portfolio", equal.Dates, 1)
	for _, sort := range f.Sorts {
		values := portfolio.Compound(sort.LongShort.Gross)
		late := slices.Repeat([]float64{math.NaN()}, len(equal.Dates)-len(values))
		chart.Series = append(chart.Series, page.Series{Key: weightingKey(sort.Weighting), Values: append(late, values...)})
	}
	if r.Cost > 0 {
		net := page.Key{Name: "Equal, after costs", Ink: 5}
		chart.Series = append(chart.Series, page.Series{Key: net, Values: portfolio.Compound(equal.Net)})
	}
	chart.Scale = page.Logarithmic
	return chart
}

func (r factorReport) turnoverLines(f *factortest.Factor) page.Lines {
	quantiles := f.Sorts[0].Quantiles
	atRebalancing := func(p factortest.Portfolio) []float64 {
		values, latest := make([]float64, len(p.Turnover)), math.NaN()
		for t, turnover := range p.Turnover {
			if turnover > 0 {
				latest = 100 * turnover
			}
			values[t] = latest
		}
		return values
	}
	return r.lines("Turnover at the latest rebalancing, %", quantiles[0].Dates, 0,
		page.Series{Key: highestKey, Values: atRebalancing(quantiles[len(quantiles)-1])},
		page.Series{Key: lowestKey, Values: atRebalancing(quantiles[0])})
}

func (r factorReport) icLines(f *factortest.Factor) page.Lines {
	ics := f.RankIC.Values
	width := max(2, min(len(ics)/4, max(12, int(r.PeriodsPerYear/4))))
	means, sum, n := make([]float64, len(ics)), 0.0, 0
	for t, ic := range ics {
		if finite(ic) {
			sum, n = sum+ic, n+1
		}
		if t >= width && finite(ics[t-width]) {
			sum, n = sum-ics[t-width], n-1
		}
		if means[t] = sum / float64(n); 2*n < width {
			means[t] = math.NaN()
		}
	}
	chart := r.lines("Rank IC over time", r.Dates, 0,
		page.Series{Name: "Mean of the last " + strconv.Itoa(width), Ink: 1, Values: means},
		page.Series{Name: "Each period", Values: ics})
	chart.Least = []float64{f.RankIC.Mean - 2*f.RankIC.Deviation, f.RankIC.Mean + 2*f.RankIC.Deviation}
	return chart
}

// icHistogram has a bar on zero, and round steps that reach three deviations beyond the mean. The outer bars take
// whatever lies further out.
func icHistogram(f *factortest.Factor) page.Bars {
	const side, labelEvery = 8, 4
	steps := []float64{0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.125}
	at, _ := slices.BinarySearch(steps, (math.Abs(f.RankIC.Mean)+3*f.RankIC.Deviation)/side)
	step, shares := steps[min(at, len(steps)-1)], make([]float64, 2*side+1)
	for _, ic := range f.RankIC.Values {
		if finite(ic) {
			shares[side+int(max(-side, min(math.Round(ic/step), side)))] += 100 / float64(f.RankIC.Periods)
		}
	}
	bars := page.Bars{
		Title: "Distribution of the rank IC", Labels: make([]string, len(shares)),
		Series: []page.Series{{Name: "% of periods", Ink: 1, Values: shares}},
	}
	for i := 0; i < len(shares); i += labelEvery {
		bars.Labels[i] = figure(float64(i-side)*step, 2)
	}
	return bars
}

func horizonBars(f *factortest.Factor, title, key string, of func(factortest.Horizon) factortest.Estimate) page.Bars {
	bars, estimates := page.Bars{Title: title}, []factortest.Estimate{}
	for _, h := range f.Horizons {
		bars.Labels, estimates = append(bars.Labels, strconv.Itoa(h.Periods)), append(estimates, of(h))
	}
	addEstimates(&bars, page.Key{Name: key, Ink: 1}, estimates, 1)
	return bars
}
