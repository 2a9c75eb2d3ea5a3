package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/predict"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/risk"
)

func (r predictReport) sections() []page.Section {
	if !r.leads {
		return nil
	}
	s := page.Section{Title: "Forecasts of returns"}
	header, rows := r.standings()
	standings := modelTable("", page.Columns(page.Figures, header[1:]...)...)
	standings.Columns[0].Title = header[0]
	for i, row := range rows {
		cells := page.Cells(row...)
		cells[0].Rank, cells[0].Ink = i+1, entrant{rank: i + 1}.ink()
		standings.Rows = append(standings.Rows, cells)
	}
	s.Add(page.Headline(r.verdict()), standings, page.Note(r.standingsNote()))
	if len(r.field[0].longShort().Dates) > 1 {
		s.Add(r.race())
	}
	if len(r.field) > 2 {
		s.Add(r.pairs(), page.Note("Each cell is the Newey-West t of the row's lead over the column: in rank IC above the "+
			"diagonal, and in the long-short return below it. A shaded one is significant at 5%, allowing for all the pairs."))
	}
	for i, p := range r.field {
		s.Add(page.Fold{
			ID: fmt.Sprintf("prediction-%x", p.Job.Name), Title: p.Job.Name, Open: i == 0, Blocks: p.sheet(),
			Aside: strings.Join(p.predictors(), " + ") + ", rank IC " + figure(p.All.RankIC.Mean, 4),
		})
	}
	return []page.Section{s}
}

func (r predictReport) verdict() string {
	best, ties := r.field[0], 0
	name, ic := quoted(best.Job.Name), best.All.RankIC
	for i := 1; i < len(r.field); i++ {
		if !(r.lead(0, i).RankIC.Holm < backtest.Significance) {
			ties++
		}
	}
	switch foretells := ic.Mean > 0 && ic.P*float64(len(r.field)) < backtest.Significance; {
	case !foretells:
		return "The forecasts are no better than chance."
	case len(r.field) == 1:
		return name + " forecasts returns beyond chance."
	case ties == 0:
		return name + " forecasts returns best."
	}
	return name + " leads, but " + count(ties, "other") + " cannot be told from it."
}

// race draws each long-short portfolio on the dates of the best.
func (r predictReport) race() page.Lines {
	chart := page.Lines{
		Title: "Cumulative long-short return after costs, in percent", Dates: r.field[0].longShort().Dates,
		Rules: []float64{0},
	}
	for i, p := range r.field {
		both, returns := p.longShort(), make([]float64, len(chart.Dates))
		for t, date := range both.Dates {
			if at := backtest.RowsThrough(chart.Dates, date) - 1; at >= 0 && chart.Dates[at].Equal(date) {
				returns[at] = both.Net[t]
			}
		}
		key := page.Key{Name: fmt.Sprintf("%d. %s", i+1, p.Job.Name), Ink: entrant{rank: i + 1}.ink()}
		chart.Series = append(chart.Series, page.Series{Key: key, Values: cumulative(returns)})
	}
	return chart
}

func (r predictReport) pairs() page.Table {
	t := page.Table{Title: "Paired tests", Columns: page.Columns(page.Words, "")}
	for a, p := range r.field {
		t.Columns = append(t.Columns, page.Column{Title: fmt.Sprint(a + 1)})
		row := []page.Cell{{Text: p.Job.Name, Rank: a + 1, Ink: entrant{rank: a + 1}.ink()}}
		for b := range r.field {
			var cell page.Cell
			if a != b {
				e := r.lead(a, b).RankIC
				if a > b {
					e = r.lead(a, b).LongShort
				}
				if cell.Text = figure(e.T(), 1); e.Holm < backtest.Significance {
					cell.Tone = heat(e.T(), 2)
				}
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// sheet is all that the page says of one prediction.
func (p predicted) sheet() []page.Block {
	about := fmt.Sprintf("%s from %s, each learnt from the %s before it.",
		count(p.All.RankIC.Periods, "forecast"), count(len(p.Features), "feature"), count(p.Window, "cross-section"))
	if chosen := p.lastChosen(); len(chosen) > 0 {
		about += " The last training chose " + pairs(chosen) + "."
	}
	blocks := []page.Block{page.Text(about)}
	if f, r := &p.Portfolios.Factors[0], p.sorted; len(p.longShort().Dates) > 1 {
		blocks = append(blocks,
			page.Panels{r.quantileBars(f), r.quantileLines(f.Sorts[0]), r.longShortLines(f), r.turnoverLines(f)},
			r.portfolioTable(f))
	}
	if p.Importance != nil {
		blocks = append(blocks, p.importance())
	}
	if p.Top != nil {
		both, last := p.Portfolios.Factors[1].Sorts[0].LongShort, p.Top.Forecasts[len(p.Top.Forecasts)-1]
		blocks = append(blocks, page.Text(fmt.Sprintf(
			"With only the %d most important features as known at the time, the rank IC is %s, and long-short earns %s "+
				"a year after costs. The last were: %s.", p.Settings.Top, figure(p.Top.RankIC.Mean, 4),
			signedPercent(p.sorted.annual(both.MeanNet), 1), cmp.Or(strings.Join(p.named(last.Features), ", "), "all"))))
	}
	return blocks
}

func (p predicted) importance() page.Table {
	const most = 20
	how := map[predict.Importance]string{predict.Blank: "set to 0", predict.Refit: "left out of the training"}
	t := page.Table{Title: "What is lost when a feature is " + how[p.Settings.Importance], Columns: []page.Column{
		{Title: "Feature", Kind: page.Words}, {Title: "Long-short, a year"}, {Kind: page.Drawing}, {Title: "t"},
		{Title: "Rank IC"}, {Title: "t"},
	}}
	features := risk.FullSet(len(p.Features)).Candidates
	loss := func(f int) factortest.Estimate { return p.Importance[f].LongShort }
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(loss(b).Mean, loss(a).Mean) })
	features = features[:min(len(features), most)]
	scale := page.Interval{Ink: 1}
	for _, f := range features {
		if margin := 2 * loss(f).Stderr; finite(margin) {
			scale.Low, scale.High = min(scale.Low, loss(f).Mean-margin), max(scale.High, loss(f).Mean+margin)
		}
	}
	for _, f := range features {
		ic := p.Importance[f].RankIC
		row := page.Cells(p.Features[f], signedPercent(loss(f).Mean*p.perYear(), 1), "", figure(loss(f).T(), 1),
			figure(ic.Mean, 4), figure(ic.T(), 1))
		if scale.Value, scale.Margin = loss(f).Mean, 2*loss(f).Stderr; finite(scale.Value) {
			row[2].Drawing = scale
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
