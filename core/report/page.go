package report

import (
	"fmt"
	"io"
	"slices"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
)

// pageFile lists the report's sections: the backtest's, each other job's, and those that all share.
func pageFile(name string, c *core.Results, sweeps []core.Sweep) output.File {
	return output.File{Name: name, Write: func(w io.Writer) error {
		models, audit := rank(c), newAuditJSON(c.Audit, c.Changes)
		p := page.Page{
			Title: "Risk model comparison", Subtitle: span(c.Records) + universe(models),
			Footer: "Made by hyfa " + audit.Version + ". The figures are in summary.json and the tables beside it.",
		}
		if len(c.Records) > 0 {
			p.Sections = append(p.Sections, verdictSection(c, models))
		}
		if len(models) > 0 {
			leaders := models[:min(len(models), mostModels)]
			p.Sections = append(p.Sections, sweepSections(sweeps)...)
			p.Sections = append(p.Sections, leadSection(leaders), biasSection(leaders), factorsSection(models),
				explainedSection(leaders), costSection(models), furtherSection(leaders))
		}
		for _, job := range finishedJobs(c) {
			p.Title, p.Sections = "Study results", append(p.Sections, job.sections()...)
		}
		p.Sections = append(p.Sections, warningsSection(c, audit), settingsSection(c, audit))
		return p.Write(w)
	}}
}

// entrant is a model that finished, with its place in the ranking.
type entrant struct {
	backtest.Summary
	periods []backtest.Period
	rank    int // from 1
}

// rank returns the models that finished, best first.
func rank(c *core.Results) []entrant {
	models := make([]entrant, len(c.Summaries))
	periods := map[string][]backtest.Period{}
	for _, r := range c.Records {
		periods[r.Name] = r.Periods
	}
	for i, s := range c.Summaries {
		models[i] = entrant{s, periods[s.Name], i + 1}
	}
	return models
}

// ink is the model's colour throughout the page.
func (e entrant) ink() page.Ink {
	if e.rank > page.Inks {
		return 0
	}
	return page.Ink(e.rank)
}

func (e entrant) key() page.Key {
	return page.Key{Name: fmt.Sprintf("%d. %s", e.rank, e.Name), Ink: e.ink()}
}

// row starts a table's row with the model's name.
func (e entrant) row(cells ...page.Cell) []page.Cell {
	return append([]page.Cell{{Text: e.Name, Rank: e.rank, Ink: e.ink()}}, cells...)
}

// modelTable returns a table for such rows.
func modelTable(title string, columns ...page.Column) page.Table {
	return page.Table{Title: title, Columns: append(page.Columns(page.Words, "Model"), columns...)}
}

// series has a value for each period, which it asks for in order.
func (e entrant) series(of func(t int, p *backtest.Period) float64) page.Series {
	s := page.Series{Key: e.key(), Values: make([]float64, len(e.periods))}
	for t := range e.periods {
		s.Values[t] = of(t, &e.periods[t])
	}
	return s
}

func (e entrant) dates() []time.Time {
	dates := make([]time.Time, len(e.periods))
	for t := range e.periods {
		dates[t] = e.periods[t].Date
	}
	return dates
}

// unit names a period: a day, if the data are daily.
func (e entrant) unit() string { return e.Horizons[0].Name }

func universe(models []entrant) string {
	if len(models) == 0 {
		return ""
	}
	sizes := models[0].series(func(_ int, p *backtest.Period) float64 { return float64(p.Assets) }).Values
	fewest, most := int(slices.Min(sizes)), int(slices.Max(sizes))
	if fewest == most {
		return ", of " + count(most, "asset")
	}
	return fmt.Sprintf(", of %d to %d assets", fewest, most)
}
