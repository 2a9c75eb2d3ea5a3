package report

import (
	"cmp"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
)

// The page shows this much of what selectors chose. The table of scores has it all.
const mostSelectors, mostCandidates = 4, 25

func factorsSection(models []entrant) page.Section {
	s, selectors := page.Section{Title: "Factors chosen over time"}, 0
	counts := page.Lines{Title: "The number of factors, where it varied", Dates: models[0].dates(), Least: []float64{0}}
	for _, m := range models {
		if m.rank <= mostModels {
			series := m.series(func(_ int, p *backtest.Period) float64 { return float64(p.Factors) })
			if slices.Min(series.Values) < slices.Max(series.Values) {
				counts.Series = append(counts.Series, series)
			}
		}
		if m.Selection != nil {
			if selectors++; selectors <= mostSelectors {
				s.Add(choices(m)...)
			}
		}
	}
	if selectors > mostSelectors {
		s.Add(page.Text(fmt.Sprintf("These are the best %d of %d models with a selector.", mostSelectors, selectors)))
	}
	if slices.ContainsFunc(counts.Series, func(s page.Series) bool { return s.Ink > 0 }) {
		s.Add(counts)
	}
	if len(s.Blocks) == 0 {
		s.Add(page.Text("No model has a selector."))
	}
	return s
}

func choices(m entrant) []page.Block {
	t := page.Table{Title: fmt.Sprintf("%s, with the %s selector", m.key().Name, m.Selector), Columns: []page.Column{
		{Title: "Factor", Kind: page.Words}, {Title: "When it was in the model", Kind: page.Drawing}, {Title: "Chosen"},
	}}
	shares := slices.Clone(m.Selection.Shares)
	slices.SortStableFunc(shares, func(a, b backtest.Share) int { return cmp.Compare(b.Fraction, a.Fraction) })
	for _, share := range shares[:min(len(shares), mostCandidates)] {
		strip := page.Strip{Held: make([]bool, len(m.periods)), Ink: m.ink()}
		for t := range m.periods {
			strip.Held[t] = slices.Contains(m.periods[t].Selected, share.Candidate)
		}
		t.Rows = append(t.Rows, []page.Cell{{Text: share.Candidate}, {Drawing: strip}, {Text: percent(share.Fraction, 0)}})
	}
	t.Rows = append(t.Rows, []page.Cell{{}, {Drawing: page.Timeline(m.dates())}, {}})
	note := fmt.Sprintf("The choice changed at %d of %s, and took %s in all.",
		m.Selection.Changes, count(m.Selection.Refits, "refit"), count(m.Fits, "fit"))
	if len(shares) > mostCandidates {
		note += fmt.Sprintf(" These are the %d most chosen of %d candidates.", mostCandidates, len(shares))
	}
	return []page.Block{t, page.Note(note)}
}
