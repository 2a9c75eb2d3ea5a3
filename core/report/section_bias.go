package report

import (
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/score"
)

var familyWords = [score.Families]struct{ title, phrase string }{
	score.Assets:    {"Single assets", "single assets"},
	score.Equal:     {"Equal weights", "the equal-weighted portfolio"},
	score.Random:    {"Random long-only", "random long-only portfolios"},
	score.Industry:  {"Industries", "industry portfolios"},
	score.LongShort: {"Random long-short", "random long-short portfolios"},
	score.Optimised: {"Optimised long-short", "optimised long-short portfolios"},
	score.MinVar:    {"Minimum variance", "the minimum-variance portfolio"},
}

func biasSection(models []entrant) page.Section {
	s := page.Section{Title: "Bias"}
	s.Add(page.Text("Bias is the standard deviation of returns over their forecast volatility. Above 1, risk was " +
		"understated. An optimiser seeks out a model's errors, so they show most in the optimised portfolios."))
	s.Add(rollingBias(models)...)
	s.Add(familyTable("Over the whole backtest", models, biasCell),
		page.Note("A shaded figure is over 10% from 1, and further than chance would take it with normal returns: "+
			"orange where risk was understated, and blue where it was overstated. Darker is beyond 0.8 to 1.25."))
	return s
}

func rollingBias(models []entrant) []page.Block {
	const shortest, mostLines = 12, 4
	best := models[0]
	width := max(shortest, min(best.Days/4, max(63, best.Days/20)))
	if best.Days <= width {
		return nil
	}
	var legend page.Legend
	for _, m := range models[:min(len(models), mostLines)] {
		legend = append(legend, m.key())
	}
	if len(models) > mostLines {
		legend = append(legend, page.Key{Name: count(len(models)-mostLines, "other")})
	}
	var panels page.Panels
	for _, family := range []score.Family{score.MinVar, score.Optimised, score.Equal, score.Assets} {
		chart := page.Lines{
			Title: familyWords[family].title, Dates: best.dates()[width-1:], Scale: page.Logarithmic,
			Rules: []float64{1}, Least: []float64{0.8, 1.25}, Panel: true,
		}
		if family == score.MinVar || family == score.Equal { // the band is that of a single portfolio
			chart.Band = []float64{1 - chanceBias(width), 1 + chanceBias(width)}
		}
		for _, m := range models {
			series := page.Series{Key: m.key(), Values: score.RollingBias(backtest.Tallies(m.periods, family), width)}
			if m.rank > mostLines {
				series.Ink = 0
			}
			chart.Series = append(chart.Series, series)
		}
		panels = append(panels, chart)
	}
	note := fmt.Sprintf("Rolling bias over the last %s, on a logarithmic scale. With normal returns, "+
		"a right forecast stays in the grey band about 95%% of the time.", count(width, best.unit()))
	if len(models) > mostLines {
		note += " Grey lines may run off the chart."
	}
	return []page.Block{legend, panels, page.Note(note)}
}

// familyTable has a column for each family that had portfolios, over single periods.
func familyTable(title string, models []entrant, cell func(score.Summary) page.Cell) page.Table {
	var columns []scoreColumn
	for family := range score.Families {
		columns = append(columns, scoreColumn{page.Column{Title: familyWords[family].title}, 0, family, cell})
	}
	return scoreTable(title, models, columns)
}

// scoreColumn shows one figure of a family at a horizon.
type scoreColumn struct {
	page.Column
	horizon int
	family  score.Family
	cell    func(score.Summary) page.Cell
}

// scoreTable leaves out the columns with too little to show.
func scoreTable(title string, models []entrant, columns []scoreColumn) page.Table {
	t := modelTable(title)
	for _, m := range models {
		t.Rows = append(t.Rows, m.row())
	}
	for _, c := range columns {
		if models[0].Horizons[c.horizon].Families[c.family].Count < 2 {
			continue
		}
		t.Columns = append(t.Columns, c.Column)
		for i, m := range models {
			t.Rows[i] = append(t.Rows[i], c.cell(m.Horizons[c.horizon].Families[c.family]))
		}
	}
	return t
}

func biasCell(s score.Summary) page.Cell { return page.Cell{Text: fixed(s.Bias, 2), Tone: biasTone(s)} }

// chanceBias is how far from 1 a right forecast of one portfolio strays 5% of the time, with normal returns.
// The estimated error would not do: a crash that a model missed would widen it enough to excuse the model.
func chanceBias(periods int) float64 { return math.Sqrt(2 / float64(periods)) }

// biasTone marks a bias that is both large enough to matter and beyond chance.
func biasTone(s score.Summary) page.Tone {
	switch marked := math.Abs(s.Bias-1) > max(0.1, chanceBias(s.Periods)); {
	case !marked:
		return page.Plain
	case s.Bias > 1.25:
		return page.VeryHigh
	case s.Bias > 1:
		return page.High
	case s.Bias < 0.8:
		return page.VeryLow
	default:
		return page.Low
	}
}
