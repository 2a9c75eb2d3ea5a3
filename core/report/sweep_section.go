package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
)

func sweepSections(all []core.Sweep) (sections []page.Section) {
	shown, more := shownSweeps(all)
	for _, s := range shown {
		sections = append(sections, s.section())
	}
	if more != "" {
		sections[len(sections)-1].Add(page.Note(more))
	}
	return sections
}

func (s sweep) section() page.Section {
	section := page.Section{Title: "Sweep: " + s.Name}
	section.Add(page.Text(strings.Join(s.outcome(quoted), " ")))
	if len(s.Models) > 2 {
		section.Add(s.halves())
	}
	section.Add(page.Note("The winner is chosen on the earlier half alone, so the later half shows what such a choice " +
		"is worth. The later half's best is known only in hindsight, and tends to lead even if all are as good. " +
		"Errors are Newey-West."))
	var charts page.Panels
	var tables []page.Block
	for _, option := range s.Options {
		if isNumeric(option) {
			charts = append(charts, s.profile(option))
		} else {
			tables = append(tables, s.levelTable(option))
		}
	}
	if len(charts) > 0 {
		_, scale := gapScale(s.Whole)
		section.Add(spanKeys, charts, page.Note("Log-likelihood a period, less that of the best model in the same "+
			"periods"+scale+". A line follows the best model with each value, whatever its other settings, and a dot is "+
			"one model over the whole backtest. Values are evenly spaced. Where the halves peak apart, trust neither."))
	}
	section.Add(tables...)
	return section
}

var spanKeys = page.Legend{
	{Name: "Whole backtest", Ink: 1}, {Name: "Earlier half", Ink: 2}, {Name: "Later half", Ink: 3},
}

// gapScale returns a scale on which a few bad models do not flatten the rest, and words for it.
func gapScale(p backtest.Span) (page.Scale, string) {
	const lopsided = 5 // the worst model's shortfall over the median's
	gap := func(place int) float64 { return p.Means[p.Order[0]] - p.Means[p.Order[place]] }
	if n := len(p.Order); n > page.Inks && gap(n-1) > lopsided*gap(n/2) {
		return page.Root, ", on a square-root scale"
	}
	return page.Linear, ""
}

// halves plots each model's later score against its earlier one.
func (s sweep) halves() page.Scatter {
	scale, words := gapScale(s.Whole)
	chart := page.Scatter{
		Title:  "The later half: log-likelihood a period, less the best model's" + words,
		XTitle: "The same in the earlier half", XScale: scale, YScale: scale,
	}
	point := func(i int, ink page.Ink, short string) page.Point {
		return page.Point{
			Name: s.Models[i], Ink: ink, Short: short,
			X: s.Earlier.Means[i] - s.Earlier.Means[s.Winner], Y: s.Later.Means[i] - s.Later.Means[s.Later.Order[0]],
		}
	}
	chart.Points = []page.Point{point(s.Winner, 2, "winner")}
	if best := s.Later.Order[0]; best != s.Winner {
		chart.Points = append(chart.Points, point(best, 3, "best"))
	}
	for i := range s.Models {
		if i != s.Winner && i != s.Later.Order[0] {
			chart.Points = append(chart.Points, point(i, 0, ""))
		}
	}
	return chart
}

func (s sweep) profile(option core.SweptOption) page.Profile {
	chart := page.Profile{Title: option.Name}
	chart.Scale, _ = gapScale(s.Whole)
	for i, span := range []backtest.Span{s.Whole, s.Earlier, s.Later} {
		line := page.Series{Key: spanKeys[i]}
		for _, level := range option.Levels {
			line.Values = append(line.Values, shortfall(span, level))
		}
		chart.Series = append(chart.Series, line)
	}
	for _, level := range option.Levels {
		var gaps []float64
		for _, i := range level.Models {
			gaps = append(gaps, s.Whole.Means[i]-s.Whole.Means[s.Whole.Order[0]])
		}
		chart.Labels, chart.Specks = append(chart.Labels, valueText(level.Value)), append(chart.Specks, gaps)
	}
	return chart
}

func (s sweep) levelTable(option core.SweptOption) page.Table {
	const against, longest = "Its best model, less the best of all", 120
	t := page.Table{Title: option.Name, Columns: []page.Column{
		{Title: "Value", Kind: page.Words}, {Title: "Best model", Kind: page.Words}, {Title: "Models"},
		{Title: "Whole backtest", Group: against}, {Title: "Earlier half", Group: against},
		{Title: "Later half", Group: against},
	}}
	levels := s.bestLevels(option)
	if len(levels) < len(option.Levels) {
		t.Title += fmt.Sprintf(": the best %d of %d values", len(levels), len(option.Levels))
	}
	for _, level := range levels {
		row := page.Cells(text.Snip(valueText(level.Value), longest, "…"), s.Models[level.Models[0]],
			strconv.Itoa(len(level.Models)),
			figure(level.Gap.Value, 2), figure(shortfall(s.Earlier, level), 2), figure(shortfall(s.Later, level), 2))
		if row[3].Aside = "± " + fixed(level.Gap.Stderr, 2); level.Gap.Value == 0 {
			row[3] = page.Cell{Text: "best", Tone: page.Strong}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
