package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/crowding"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/grid"
)

// measureTitles are the groups and the short titles of the measures.
var measureTitles = [crowding.Measures]page.Column{
	{Group: "Valuation spread", Title: "E/P"}, {Group: "Valuation spread", Title: "B/P"},
	{Group: "Valuation spread", Title: "S/P"}, {Title: "Correlation"},
	{Group: "Volatility to", Title: "market"}, {Group: "Volatility to", Title: "short leg"},
	{Group: "Reversal", Title: "3 years"}, {Group: "Reversal", Title: "4 years"}, {Title: "Composite"},
}

func measureTitle(i int) string {
	return strings.TrimSpace(measureTitles[i].Group + " " + measureTitles[i].Title)
}

func (r crowdingReport) paragraphs() []string {
	if !r.leads {
		return nil
	}
	today := page.Table{
		Title:   "Crowding on " + data.FormatDate(r.Today.Date),
		Columns: page.Columns(page.Words, "Factor", "Composite", "Percentile", "Reading", "High indicators"),
	}
	for _, m := range r.field {
		today.Rows = append(today.Rows, page.Cells(m.Job.Name, fixed(m.Today.Values[crowding.Composite], 2),
			percent(m.Today.Percentiles[crowding.Composite], 0), m.reading(),
			cmp.Or(strings.Join(m.Elevated(), ", "), missing)))
	}
	t := r.Timing
	return []string{
		drawn(today), grid.Printable(r.verdict()), drawn(timingFigures(t)), timingVerdict(t), drawn(r.directions()),
	}
}

func (m measured) reading() string {
	switch {
	case !m.Today.Judged():
		return "unknown"
	case m.Today.Crowded:
		return "crowded"
	}
	return "not crowded"
}

func (r crowdingReport) verdict() string {
	var crowded, unknown, sentences []string
	for _, m := range r.field {
		if !m.Today.Judged() {
			unknown = append(unknown, quoted(m.Job.Name))
		} else if m.Today.Crowded {
			crowded = append(crowded, quoted(m.Job.Name))
		}
	}
	switch on := "On " + data.FormatDate(r.Today.Date) + ", "; {
	case len(crowded) == 1:
		sentences = append(sentences, on+crowded[0]+" is crowded.")
	case len(crowded) > 1:
		sentences = append(sentences, on+strings.Join(crowded, ", ")+" are crowded.")
	case len(unknown) < len(r.field):
		sentences = append(sentences, on+"no factor is seen to be crowded.")
	}
	if unknown != nil {
		sentences = append(sentences, "There is too little to judge "+strings.Join(unknown, ", ")+" by.")
	}
	return strings.Join(sentences, " ")
}

func (r crowdingReport) sections() []page.Section {
	if !r.leads {
		return nil
	}
	s, t := page.Section{Title: "Factor crowding"}, r.Timing
	s.Add(page.Headline(r.verdict()), r.today(), page.Note("Each figure is today's percentile in the factor's own "+
		"recent history, and a shaded one is above its threshold. The composite decides whether a factor is crowded."))
	if s.Add(page.Text(timingVerdict(t))); t != nil {
		s.Add(timingFigures(t), timingLines(t))
	}
	if directions := r.directions(); len(directions.Rows) > 0 {
		s.Add(directions,
			page.Note("Each predictor learnt from the first 80% of the "+r.Step+"s, and is tested on the rest."))
	}
	for i, m := range r.field {
		s.Add(page.Fold{ID: m.foldID(), Title: m.Job.Name, Aside: m.reading(), Open: i == 0, Blocks: m.sheet()})
	}
	return []page.Section{s}
}

func (m measured) foldID() string { return fmt.Sprintf("crowding-%x", m.Job.Name) }

func (r crowdingReport) today() page.Table {
	t := page.Table{Columns: append(page.Columns(page.Words, "Factor", "Reading"), measureTitles[:]...)}
	for _, m := range r.field {
		row := []page.Cell{{Text: m.Job.Name, Link: m.foldID()}, {Text: m.reading()}}
		if m.Today.Crowded {
			row[1].Tone = page.Strong
		}
		for _, percentile := range m.Today.Percentiles {
			cell := page.Cell{Text: percent(percentile, 0)}
			if percentile > m.Threshold {
				cell.Tone = page.VeryHigh
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func timingVerdict(t *crowding.Timing) string {
	if t == nil {
		return "Timing is not tested, as it takes a month in which every factor's composite has a percentile."
	}
	timed := t.Strategies[1:]
	for _, s := range timed {
		if s.Lead.Mean > 0 && s.Lead.P*float64(len(timed)) < backtest.Significance {
			return "Leaning " + strings.ToLower(spoken(s.Name)) + " factors beat equal weights by more than chance."
		}
	}
	return "Timing by crowding did not beat equal weights by more than chance."
}

func timingFigures(t *crowding.Timing) page.Table {
	if t == nil {
		return page.Table{}
	}
	table := page.Table{
		Title: fmt.Sprintf("Timing from %s: a year, after costs of %.4g basis points",
			data.FormatDate(t.Strategies[0].Dates[0]), 1e4*t.Cost),
		Columns: append(page.Columns(page.Words, "Weights"),
			page.Columns(page.Figures, "Return", "Volatility", "Sharpe", "Drawdown", "Turnover", "Over equal", "t")...),
	}
	for i, s := range t.Strategies {
		p, lead := s.Performance(), missing
		if i > 0 {
			lead = signedPercent(s.Lead.Mean*s.PeriodsPerYear, 1)
		}
		table.Rows = append(table.Rows, page.Cells(spoken(s.Name), signedPercent(p.Return, 1), percent(p.Volatility, 1),
			figure(p.Sharpe, 2), percent(p.MaxDrawdown, 1), fixed(p.Turnover, 1), lead, figure(s.Lead.T(), 1)))
	}
	return table
}

func timingLines(t *crowding.Timing) page.Lines {
	chart := page.Lines{
		Title: "Cumulative return after costs, in percent", Dates: t.Strategies[0].Dates, Rules: []float64{0},
	}
	for i, s := range t.Strategies {
		chart.Series = append(chart.Series,
			page.Series{Name: spoken(s.Name), Ink: page.Ink(i + 1), Values: cumulative(s.Net)})
	}
	return chart
}

func (r crowdingReport) directions() page.Table {
	t := page.Table{Title: "Forecasts of next " + r.Step + "'s direction", Columns: append(
		page.Columns(page.Words, "Factor", "Predictor"),
		page.Columns(page.Figures, capitalised(r.Step)+"s", "Long", "Right", "Always long is right", "t")...)}
	for _, m := range r.field {
		if d := m.Direction; d != nil {
			for _, c := range d.Calls[1:] {
				t.Rows = append(t.Rows, page.Cells(m.Job.Name, c.Name, fmt.Sprint(len(d.Dates)), percent(c.LongShare, 0),
					percent(c.Accuracy, 1), percent(d.Calls[0].Accuracy, 1), figure(c.Lead.T(), 1)))
			}
		}
	}
	return t
}

// sheet is all that the page says of one factor.
func (m measured) sheet() []page.Block {
	blocks := []page.Block{page.Text(fmt.Sprintf("The highest against the lowest of %d quantiles by %s, at %s.",
		m.Quantiles, strings.Join(m.Job.Factor, ", "), count(len(m.Months), "month end")))}
	if len(m.Lacking) > 0 {
		blocks = append(blocks, page.Text("Today's reading lacks:"), page.List(m.Lacking))
	}
	var panels page.Panels
	chart := func(title string, values []float64, rules ...float64) {
		if len(values) > 1 && slices.ContainsFunc(values, finite) {
			panels = append(panels, page.Lines{
				Title: title, Dates: m.monthEnds(), Series: []page.Series{{Ink: 1, Values: values}}, Rules: rules, Panel: true,
			})
		}
	}
	var percentiles []float64
	for _, month := range m.Months {
		percentiles = append(percentiles, 100*month.Percentiles[crowding.Composite])
	}
	chart("The composite's percentile", percentiles, 100*m.Threshold)
	chart(measureTitle(crowding.Composite), crowding.Series(m.Months, crowding.Composite), 0)
	for i := range crowding.Indicators {
		chart(measureTitle(i), crowding.Series(m.Months, i))
	}
	return append(blocks, panels, m.correlations(), page.Note("After each correlation stands its Newey-West error, "+
		"if the sample spans six horizons. A shaded one is significant at 5%, allowing for all in the table."))
}

func (m measured) correlations() page.Table {
	t := page.Table{Title: "Correlation with the factor's next months", Columns: page.Columns(page.Words, "")}
	for _, with := range []string{"Return", "Volatility"} {
		for _, months := range crowding.Horizons {
			t.Columns = append(t.Columns, page.Column{Title: fmt.Sprint(months), Group: with})
		}
	}
	for own := range slices.Chunk(m.Correlations, len(crowding.Horizons)) {
		var returns, volatilities []page.Cell
		for _, c := range own {
			returns = append(returns, correlationCell(c.Return))
			volatilities = append(volatilities, correlationCell(c.Volatility))
		}
		if finite(own[0].Return.Mean) {
			t.Rows = append(t.Rows, slices.Concat(page.Cells(measureTitle(own[0].Measure)), returns, volatilities))
		}
	}
	return t
}

func correlationCell(e factortest.Estimate) page.Cell {
	cell := page.Cell{Text: figure(e.Mean, 2)}
	if finite(e.Stderr) {
		cell.Aside = "±" + fixed(e.Stderr, 2)
	}
	if e.Holm < backtest.Significance {
		cell.Tone = heat(e.T(), 2)
	}
	return cell
}
