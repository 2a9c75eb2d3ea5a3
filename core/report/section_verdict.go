package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/score"
)

func verdictSection(c *core.Results, models []entrant) page.Section {
	s := page.Section{Title: "Verdict"}
	if len(models) == 0 {
		s.Add(page.Headline(verdict(nil, quoted)))
		return s
	}
	best := models[0]
	sentences := []string{verdict(c.Summaries, quoted), calibration(best)}
	if failed := len(c.Records) - len(models); failed > 0 {
		sentences = append(sentences, count(failed, "model")+" did not finish; see the warnings.")
	}
	leaders := models[:min(len(models), mostModels)]
	s.Add(page.Headline(headline(models)), page.Text(strings.Join(sentences, " ")), keyFigures(best), ranking(leaders))
	if note := leadersNote(len(leaders), len(models)); note != "" {
		s.Add(page.Text(note + " The tables and lines below show the same ones."))
	}
	s.Add(
		page.Note(fmt.Sprintf("Log-likelihood is the mean score of each %s's returns under the forecast made before it; "+
			"higher is better. The difference from the best has a Newey-West standard error. Its %s interval and its p "+
			"allow for the number of models, and one in bold cannot be told from the best. Bias is realised over "+
			"forecast volatility; 1 is right. Volatility is annual, and turnover is one way, per %[1]s.",
			best.unit(), percent(1-backtest.Significance, 0))))
	return s
}

func headline(models []entrant) string {
	tied := 0
	for _, m := range models[1:] {
		if m.AmongBest {
			tied++
		}
	}
	switch best := quoted(models[0].Name); {
	case len(models) == 1:
		return best + " is the only model scored."
	case tied == 0 && len(models) == 2:
		return fmt.Sprintf("%s forecasts risk better than %s.", best, quoted(models[1].Name))
	case tied == 0:
		return fmt.Sprintf("%s forecasts risk best of %s.", best, count(len(models), "model"))
	case tied == 1 && models[1].AmongBest:
		return fmt.Sprintf("%s scores highest, but %s cannot be told from it.", best, quoted(models[1].Name))
	default:
		return fmt.Sprintf("%s scores highest, but %s cannot be told from it.", best, count(tied, "other model"))
	}
}

// calibration says where a model's forecasts are furthest off: to be the best is not to be right.
func calibration(m entrant) string {
	families, worst, furthest := m.Horizons[0].Families, score.Families, 0.0
	for family, s := range families {
		if off := math.Abs(math.Log(s.Bias)); biasTone(s) != page.Plain && off > furthest {
			worst, furthest = score.Family(family), off
		}
	}
	if worst == score.Families {
		return "No test portfolio shows a clear bias in the forecasts of " + quoted(m.Name) + "."
	}
	direction := "understates"
	if families[worst].Bias < 1 {
		direction = "overstates"
	}
	return fmt.Sprintf("%s %s the risk of %s, where volatility was %s times its forecast.",
		quoted(m.Name), direction, familyWords[worst].phrase, fixed(families[worst].Bias, 2))
}

func keyFigures(m entrant) page.Tiles {
	families := m.Horizons[0].Families
	tiles := page.Tiles{
		{Figure: figure(m.LoglikPerAsset, 3), Label: "Log-likelihood per asset"},
		{Figure: percent(m.MinVarVol, 2), Label: "Volatility, minimum variance"},
	}
	for _, family := range []score.Family{score.MinVar, score.Optimised, score.Equal} {
		cell := biasCell(families[family])
		tiles = append(tiles, page.Tile{
			Figure: cell.Text, Tone: cell.Tone, Label: "Bias, " + strings.ToLower(familyWords[family].title),
		})
	}
	return tiles
}

func ranking(models []entrant) page.Table {
	const likelihood, against, minVar = "Log-likelihood", "Against the best", "Minimum variance"
	t := modelTable("", []page.Column{
		{Title: "Mean", Group: likelihood}, {Title: "Per\u00a0asset", Group: likelihood},
		{Title: "Difference", Group: against}, {Title: "Interval", Group: against, Kind: page.Drawing},
		{Title: "p", Group: against},
		{Title: "Volatility", Group: minVar}, {Title: "Bias", Group: minVar}, {Title: "Turnover", Group: minVar},
		{Title: "Time"},
	}...)
	low, high := intervalScale(models)
	for _, m := range models {
		difference, p := page.Cell{Text: "best"}, page.Cell{}
		if m.rank > 1 {
			difference = page.Cell{Text: figure(m.Difference, 2), Aside: "± " + fixed(m.DifferenceStderr, 2)}
			if p.Text = fixed(m.PValue, 3); m.PValue < 0.001 {
				p.Text = "<0.001"
			}
		}
		if m.AmongBest {
			difference.Tone, p.Tone = page.Strong, page.Strong
		}
		interval := page.Interval{Value: m.Difference, Margin: m.Margin, Low: low, High: high, Ink: m.ink()}
		t.Rows = append(t.Rows, m.row(
			page.Cell{Text: figure(m.MeanLoglik, 2)}, page.Cell{Text: figure(m.LoglikPerAsset, 3)},
			difference, page.Cell{Drawing: interval}, p,
			page.Cell{Text: percent(m.MinVarVol, 2)}, biasCell(m.Horizons[0].Families[score.MinVar]),
			page.Cell{Text: percent(m.Turnover, 1)}, page.Cell{Text: duration(m.Seconds)}))
	}
	return t
}

// intervalScale covers every model's interval, but for those so far behind that the rest would shrink to dots.
func intervalScale(models []entrant) (low, high float64) {
	const furthest = 4 // times the median's reach
	var reaches []float64
	for _, m := range models[1:] {
		if finite(m.Margin) {
			reaches, high = append(reaches, m.Margin-m.Difference), max(high, m.Difference+m.Margin)
		}
	}
	slices.Sort(reaches)
	for _, reach := range reaches {
		if reach <= furthest*reaches[(len(reaches)-1)/2] {
			low = -reach
		}
	}
	return low, min(high, -low)
}
