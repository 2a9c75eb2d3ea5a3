package report

import (
	"fmt"
	"math"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report/page"
)

// mostSheets keeps a page to a few megabytes.
const mostSheets = 120

var weightingWords = map[factortest.Weighting]string{factortest.Equal: "Equal weights", factortest.ByValue: "By value"}

func (r factorReport) sections() []page.Section {
	overview := page.Section{Title: "Factor test " + quoted(r.Job.Name)}
	sheets := page.Section{Title: "Tear sheets of " + quoted(r.Job.Name)}
	overview.Add(page.Headline(r.verdict()), page.Text(r.allowance()), r.overview(), page.Note(
		"The rank IC is the mean correlation of an exposure's ranks with those of the next period's returns, and its "+
			"interval is two standard errors. Every t is Newey-West. One in bold is significant at 5% after Holm's "+
			"allowance for the factors tried. Long-short holds the highest of "+count(r.Quantiles, "quantile")+
			" against the lowest; its return is the annual mean before costs, and its turnover is one way, per year, "+
			"over both legs. Alpha is against "+r.against()+". The joint t is that of Fama-MacBeth regressions on all "+
			"the factors together."))
	sheets.Add(page.Note("Open a factor to see its sheet. Quantile 1 has the lowest exposures. Whiskers are two " +
		"standard errors. In tables, orange is positive and blue negative."))
	for i, f := range r.ranked() {
		if r.hasSheet(i, f) {
			sheets.Add(page.Fold{
				ID: r.sheetID(i), Title: f.Name, Open: i == 0, Blocks: r.sheet(f),
				Aside: fmt.Sprintf("rank IC %s, t %s", figure(f.RankIC.Mean, 4), figure(f.RankIC.T(), 1)),
			})
		}
	}
	if len(r.Factors) > mostSheets {
		sheets.Add(page.Note(fmt.Sprintf("Only the first %d factors have a sheet. summary.json has all.", mostSheets)))
	}
	return []page.Section{overview, sheets}
}

func (r factorReport) hasSheet(place int, f *factortest.Factor) bool {
	return place < mostSheets && f.RankIC.Periods > 1
}

func (r factorReport) sheetID(place int) string {
	return fmt.Sprintf("factor-%x-%d", r.Job.Name, place+1)
}

func (r factorReport) against() string {
	if len(r.Job.AlphaAgainst) == 0 {
		return "the market, as the mean of the quantiles"
	}
	return strings.Join(r.Benchmarks, ", ")
}

func (r factorReport) allowance() string {
	text := "The test covers " + r.span() + "."
	if r.Tried == 1 {
		return text
	}
	return fmt.Sprintf("%s Taken alone, %d would pass at 5%%, but so would about %s of %d useless factors. "+
		"The verdict leaves a 5%% chance of any false discovery. If one discovery in twenty may be false, %d pass.",
		text, r.passing(func(e factortest.Estimate) float64 { return e.P }),
		fixed(backtest.Significance*float64(r.Tried), 1), r.Tried,
		r.passing(func(e factortest.Estimate) float64 { return e.FDR }))
}

func (r factorReport) overview() page.Table {
	const ic = "Rank IC"
	t := page.Table{Columns: []page.Column{
		{Title: "Factor", Kind: page.Words}, {Title: "Mean", Group: ic}, {Title: "Interval", Group: ic, Kind: page.Drawing},
		{Title: "t", Group: ic}, {Title: "Holm\u00a0p", Group: ic},
	}}
	for _, sort := range r.Factors[0].Sorts {
		group := "Long-short, " + strings.ToLower(weightingWords[sort.Weighting])
		for _, title := range []string{"Return", "t", "Alpha\u00a0t"} {
			t.Columns = append(t.Columns, page.Column{Title: title, Group: group})
		}
	}
	t.Columns = append(t.Columns, page.Columns(page.Figures, "Turnover", "Joint\u00a0t")...)
	low, high := 0.0, 0.0
	for _, f := range r.Factors {
		if margin := 2 * f.RankIC.Stderr; finite(margin) {
			low, high = min(low, f.RankIC.Mean-margin), max(high, f.RankIC.Mean+margin)
		}
	}
	for i, f := range r.ranked() {
		name, interval := page.Cell{Text: f.Name}, page.Cell{}
		if r.hasSheet(i, f) {
			name.Link = r.sheetID(i)
		}
		if e := f.RankIC; e.Periods > 0 {
			drawing := page.Interval{Value: e.Mean, Margin: 2 * e.Stderr, Low: low, High: high}
			if e.Holm < backtest.Significance {
				drawing.Ink = 1
			}
			interval.Drawing = drawing
		}
		row := []page.Cell{
			name, {Text: figure(f.RankIC.Mean, 4)}, interval, tCell(f.RankIC.Estimate), {Text: chance(f.RankIC.Holm)},
		}
		for _, sort := range f.Sorts {
			mean := sort.LongShort.MeanGross
			row = append(row, page.Cell{Text: signedPercent(r.annual(mean), 1)}, tCell(mean), tCell(sort.Alpha))
		}
		turnover := page.Cell{Text: fixed(f.Sorts[0].LongShort.Performance().Turnover, 1)}
		t.Rows = append(t.Rows, append(row, turnover, tCell(f.JointSlope.Estimate)))
	}
	return t
}

// tCell is bold if the estimate is significant after allowing for the factors tried.
func tCell(e factortest.Estimate) page.Cell {
	cell := page.Cell{Text: figure(e.T(), 2)}
	if e.Holm < backtest.Significance {
		cell.Tone = page.Strong
	}
	return cell
}

// heat shades a figure that is beyond a step from zero, and darker beyond two.
func heat(x, step float64) page.Tone {
	switch {
	case !(math.Abs(x) > step):
		return page.Plain
	case x > 2*step:
		return page.VeryHigh
	case x > 0:
		return page.High
	case x < -2*step:
		return page.VeryLow
	}
	return page.Low
}
