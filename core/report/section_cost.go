package report

import (
	"cmp"
	"slices"
	"strconv"

	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/near"
)

func costSection(models []entrant) page.Section {
	s, best := page.Section{Title: "Accuracy against cost"}, models[0]
	if len(models) < 2 {
		return s
	}
	models, stragglers := withoutStragglers(models)
	chart := page.Scatter{
		Title:  "Log-likelihood a " + best.unit() + ", less the best model's",
		XTitle: "Milliseconds for each " + best.unit() + " scored, on a logarithmic scale", XScale: page.Logarithmic,
	}
	const lopsided = 3 // the worst model's shortfall over the median's
	if len(models) > page.Inks && models[len(models)-1].Difference < lopsided*models[len(models)/2].Difference {
		chart.YScale, chart.Title = page.Root, chart.Title+", on a square-root scale"
	}
	var efficient []string
	for _, m := range models {
		milliseconds := 1000 * m.Seconds / float64(m.Days)
		point := page.Point{Key: m.key(), Short: strconv.Itoa(m.rank), X: milliseconds, Y: m.Difference}
		chart.Points = append(chart.Points, point)
		if len(chart.Steps) == 0 || point.X < chart.Steps[len(chart.Steps)-1].X {
			chart.Steps, efficient = append(chart.Steps, point), append(efficient, quoted(m.Name))
		}
	}
	slices.SortFunc(chart.Steps, func(a, b page.Point) int { return cmp.Compare(a.X, b.X) })
	finding := quoted(best.Name) + " is both the most accurate and the quickest."
	if len(efficient) > 1 {
		finding = "The line joins the models that no other beats on both counts: " + near.List(efficient) + "."
	}
	s.Add(page.Text(finding), chart, page.Note("Numbers are ranks. Time is wall time with any warm-up, and "+
		"models that ran side by side shared the processors. "+stragglers))
	return s
}
