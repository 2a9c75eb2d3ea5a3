package report

import "hyfa.dev/hyfa/core/report/page"

func explainedSection(models []entrant) page.Section {
	s := page.Section{Title: "Variance explained"}
	t := modelTable("", []page.Column{
		{Title: "From 0 to 100% of the assets' variance", Kind: page.Drawing}, {Title: "Realised"}, {Title: "Claimed"},
	}...)
	for _, m := range models {
		if finite(m.Explained) && finite(m.FactorShare) {
			t.Rows = append(t.Rows, m.row(
				page.Cell{Drawing: page.Bar{Share: m.Explained, Expected: m.FactorShare, Ink: m.ink()}},
				page.Cell{Text: percent(m.Explained, 1)}, page.Cell{Text: percent(m.FactorShare, 1)}))
		}
	}
	if len(t.Rows) > 0 {
		s.Add(page.Text("The bar is what the model explained out of sample, predicting each return from the others "+
			"of its date. The tick is the share that it put down to factors. Factors that fit noise widen the gap."), t)
	}
	if len(t.Rows) < len(models) {
		s.Add(page.Note("A model with a full covariance has no factors, and is not shown."))
	}
	return s
}
