package report

import (
	"cmp"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/report/page"
)

// section starts with what the job aimed at, and has the job's own blocks before the holdings.
func (t traded) section(aim string, own ...page.Block) []page.Section {
	s := page.Section{Title: t.title + ": " + t.Name}
	var tiles page.Tiles
	for _, row := range t.keyFigures() {
		tiles = append(tiles, page.Tile{Label: row[0], Figure: row[1]})
	}
	s.Add(page.Text(aim+" "+t.extent()+". Risks and returns are annual."), tiles)
	if len(t.Ledger.Dates) > 1 {
		s.Add(t.growth())
		s.Add(t.riskPanels()...)
	}
	s.Add(own...)
	s.Add(t.largest()...)
	return []page.Section{s}
}

func (t traded) growth() page.Lines {
	chart := page.Lines{Title: "Cumulative return, in percent", Dates: t.Ledger.Dates, Rules: []float64{0}}
	add := func(name string, returns []float64) {
		key := page.Key{Name: name, Ink: page.Ink(len(chart.Series) + 1)}
		chart.Series = append(chart.Series, page.Series{Key: key, Values: cumulative(returns)})
	}
	if add("Portfolio", t.Ledger.Net); t.against != "" {
		add("The "+t.against, t.Benchmark)
	}
	if !slices.Equal(t.Ledger.Net, t.Ledger.Gross) {
		add("Before costs", t.Ledger.Gross)
	}
	return chart
}

func (t traded) riskPanels() []page.Block {
	const shortest = 12
	dates, active := t.Ledger.Dates, t.Active(t.Ledger.Gross)
	width := max(shortest, min(len(dates)/4, int(t.Ledger.PeriodsPerYear/4)))
	if len(dates) <= width {
		return nil
	}
	rolling := func(name string, ink page.Ink, returns []float64) page.Series {
		s := page.Series{Name: name, Ink: ink}
		for end := width; end <= len(returns); end++ {
			s.Values = append(s.Values, 100*t.Deviation(returns[end-width:end]))
		}
		return s
	}
	risk := page.Lines{
		Title: "Rolling " + t.riskName() + ", in percent", Dates: dates[width-1:], Least: []float64{0}, Panel: true,
		Series: []page.Series{rolling("Realised", 1, active)},
	}
	note := "Risk is over the last " + count(width, "period") + ", before costs"
	if finite(t.forecastRisk()) {
		risk.Series, note = append(risk.Series, rolling("Forecast", 2, t.Forecast)), note+"; the orange line is its forecast"
	}
	title, gap := "Fall from the last peak, in percent", cumulative(t.Ledger.Net)
	if t.against != "" {
		title, gap = "Cumulative return over the "+t.against+"'s, in percent", cumulative(t.Active(t.Ledger.Net))
	} else {
		peak := 0.0
		for i, gain := range gap {
			peak = max(peak, gain)
			gap[i] = 100 * (gain - peak) / (100 + peak)
		}
	}
	return []page.Block{page.Panels{risk, page.Lines{
		Title: title, Dates: dates, Rules: []float64{0}, Panel: true,
		Series: []page.Series{{Name: "Portfolio", Ink: 1, Values: gap}},
	}}, page.Note(note + ".")}
}

// largest lists the last portfolio's largest positions.
func (t traded) largest() []page.Block {
	const most = 15
	last := t.last()
	pairs := slices.SortedStableFunc(last.Before.Beside(last.After), func(a, b portfolio.Pair) int {
		return cmp.Compare(math.Abs(b.To), math.Abs(a.To))
	})[:min(len(last.After.Assets), most)]
	table := page.Table{
		Title: "The largest positions, as chosen at the close of " + data.FormatDate(last.Decided),
		Columns: []page.Column{
			{Title: "Asset", Kind: page.Words}, {Title: "Weight"}, {Title: "Before"}, {Kind: page.Drawing},
		},
	}
	for _, p := range pairs {
		bar := page.Interval{Value: p.To, Low: 0, High: 0, Ink: 1}
		for _, other := range pairs {
			bar.Low, bar.High = min(bar.Low, other.To), max(bar.High, other.To)
		}
		table.Rows = append(table.Rows,
			append(page.Cells(t.Assets[p.Asset], percent(p.To, 2), percent(p.From, 2)), page.Cell{Drawing: bar}))
	}
	if more := len(last.After.Assets) - most; more > 0 {
		return []page.Block{table, page.Note("The job's table of weights has " + count(more, "more position") + ".")}
	}
	return []page.Block{table}
}
