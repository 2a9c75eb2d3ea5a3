package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report/page"
)

// sheet is all that the page says of one factor.
func (r factorReport) sheet(f *factortest.Factor) []page.Block {
	equal := f.Sorts[0]
	blocks := []page.Block{page.Tiles{
		{Figure: figure(f.RankIC.Mean, 4), Label: "Rank IC"},
		{Figure: figure(f.RankIC.Mean/f.RankIC.Deviation, 2), Label: "Mean over deviation"},
		{Figure: percent(f.RankIC.Positive, 0), Label: "Periods above zero"},
		{Figure: signedPercent(r.annual(equal.LongShort.MeanGross), 1), Label: "Long-short, a year"},
		{Figure: signedPercent(r.annual(equal.Alpha), 1), Label: "Alpha, a year"},
		{Figure: figure(f.Autocorrelation, 2), Label: "Rank autocorrelation"},
	}, r.charts(f)}
	if len(equal.LongShort.Dates) > 0 {
		blocks = append(blocks, r.portfolioTable(f))
	}
	blocks = append(blocks, r.regressionTable(f))
	for _, d := range f.DoubleSorts {
		blocks = append(blocks, r.doubleSortTable(d))
	}
	return slices.Concat(blocks, r.monthlyIC(f), industryIC(f))
}

func (r factorReport) portfolioTable(f *factortest.Factor) page.Table {
	t := page.Table{Title: "Portfolios, per year", Columns: page.Columns(page.Words, "Quantile")}
	for q := range r.Quantiles {
		t.Rows = append(t.Rows, page.Cells(strconv.Itoa(q+1)))
	}
	t.Rows = append(t.Rows, []page.Cell{{Text: "Long-short"}})
	titles := []string{"Mean", "t", "Net", "Sharpe", "Drawdown", "Turnover"}
	if r.Cost == 0 {
		titles[2] = "Volatility"
	}
	for _, sort := range f.Sorts {
		for _, title := range titles {
			t.Columns = append(t.Columns, page.Column{Title: title, Group: weightingWords[sort.Weighting]})
		}
		for q, p := range append(slices.Clip(sort.Quantiles), sort.LongShort) {
			annual, third := p.Performance(), r.annual(p.MeanNet)
			if r.Cost == 0 {
				third = annual.Volatility
			}
			t.Rows[q] = append(t.Rows[q], page.Cell{Text: signedPercent(r.annual(p.MeanGross), 1)}, tCell(p.MeanGross))
			t.Rows[q] = append(t.Rows[q], page.Cells(signedPercent(third, 1), figure(annual.Sharpe, 2),
				percent(annual.MaxDrawdown, 0), fixed(annual.Turnover, 1))...)
		}
	}
	if r.Quantiles > mostQuantilesShown {
		t.Rows = slices.Delete(t.Rows, mostQuantilesShown/2, r.Quantiles-mostQuantilesShown/2)
	}
	return t
}

func (r factorReport) regressionTable(f *factortest.Factor) page.Table {
	t := page.Table{Title: "Regressions", Columns: []page.Column{
		{Kind: page.Words}, {Title: "Estimate"}, {Title: "t"}, {Title: "Periods"}, {Title: "Betas, with t", Kind: page.Words},
	}}
	add := func(title, estimate string, e factortest.Estimate, betas ...string) {
		t.Rows = append(t.Rows, []page.Cell{
			{Text: title}, {Text: estimate}, tCell(e), {Text: strconv.Itoa(e.Periods)}, {Text: strings.Join(betas, ", ")},
		})
	}
	yearly := func(e factortest.Estimate) string { return signedPercent(r.annual(e), 2) + " a year" }
	add("Pearson IC", figure(f.IC.Mean, 4), f.IC.Estimate)
	add("Fama-MacBeth slope, alone", yearly(f.Slope.Estimate), f.Slope.Estimate)
	add("Fama-MacBeth slope, joint", yearly(f.JointSlope.Estimate), f.JointSlope.Estimate)
	for _, sort := range f.Sorts {
		var betas []string
		for i, beta := range sort.Betas {
			betas = append(betas, r.Benchmarks[i]+"\u00a0"+figure(beta.Mean, 2)+"\u00a0("+figure(beta.T(), 1)+")")
		}
		add("Alpha, "+strings.ToLower(weightingWords[sort.Weighting]), yearly(sort.Alpha), sort.Alpha, betas...)
	}
	return t
}

func (r factorReport) doubleSortTable(d factortest.DoubleSort) page.Table {
	const last = factortest.DoubleQuantiles
	t := page.Table{
		Title: fmt.Sprintf("Double sort against %s, %s: mean return a year",
			d.Control, strings.ToLower(weightingWords[d.Weighting])),
		Columns: page.Columns(page.Words, "Quintile of "+d.Control),
	}
	for q := range last {
		t.Columns = append(t.Columns, page.Column{Title: strconv.Itoa(q + 1), Group: "Quintile of the factor"})
	}
	t.Columns = append(t.Columns, page.Columns(page.Figures, "5 − 1", "t")...)
	spread := func(e factortest.Estimate) []page.Cell {
		return []page.Cell{{Text: signedPercent(r.annual(e), 1)}, {Text: figure(e.T(), 2), Tone: heat(e.T(), 2)}}
	}
	for i, means := range d.Means {
		row := page.Cells(strconv.Itoa(i + 1))
		for _, mean := range means {
			row = append(row, page.Cell{Text: signedPercent(mean*r.PeriodsPerYear, 1)})
		}
		t.Rows = append(t.Rows, append(row, spread(d.Spreads[i])...))
	}
	t.Rows = append(t.Rows, slices.Concat(page.Cells("Mean"), make([]page.Cell, last), spread(d.Spread)))
	return t
}

// monthlyIC is a calendar of the mean rank IC, shaded by the spread of its own cells.
func (r factorReport) monthlyIC(f *factortest.Factor) []page.Block {
	const mostYears = 12
	last := r.Dates[len(r.Dates)-1].Year()
	first := max(r.Dates[0].Year(), last-mostYears+1)
	sums, counts := make([][13]float64, last-first+1), make([][13]float64, last-first+1)
	for t, date := range r.Dates {
		if ic := f.RankIC.Values[t]; date.Year() >= first && finite(ic) {
			for _, at := range []int{int(date.Month()) - 1, 12} {
				sums[date.Year()-first][at] += ic
				counts[date.Year()-first][at]++
			}
		}
	}
	var squares, months float64
	for year := range sums {
		for at := range sums[year] {
			if sums[year][at] /= counts[year][at]; at < 12 && counts[year][at] > 0 {
				squares, months = squares+sums[year][at]*sums[year][at], months+1
			}
		}
	}
	t := page.Table{Title: "Rank IC by month, in hundredths", Columns: page.Columns(page.Figures, "")}
	for month := time.January; month <= time.December; month++ {
		t.Columns = append(t.Columns, page.Column{Title: month.String()[:3]})
	}
	t.Columns = append(t.Columns, page.Column{Title: "Year"})
	for year, means := range sums {
		row := page.Cells(strconv.Itoa(first + year))
		for _, mean := range means {
			row = append(row, page.Cell{Text: figure(100*mean, 1), Tone: heat(mean, 0.7*math.Sqrt(squares/months))})
		}
		if counts[year][12] > 0 {
			t.Rows = append(t.Rows, row)
		}
	}
	if months < 3 {
		return nil
	}
	return []page.Block{t}
}

func industryIC(f *factortest.Factor) []page.Block {
	const most = 40
	if len(f.Industries) == 0 {
		return nil
	}
	industries := slices.SortedStableFunc(slices.Values(f.Industries), func(a, b factortest.IndustryIC) int {
		return cmp.Compare(b.Mean, a.Mean)
	})
	title := "Rank IC within each industry, shaded where t is beyond 2."
	if len(industries) > most {
		industries = slices.Delete(industries, most/2, len(industries)-most/2)
		title += " These are the highest and the lowest."
	}
	var chips page.Chips
	for _, industry := range industries {
		chips = append(chips, page.Tile{Label: industry.Label, Figure: figure(industry.Mean, 3), Tone: heat(industry.T(), 2)})
	}
	return []page.Block{page.Text(title), chips}
}
