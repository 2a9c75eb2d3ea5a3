package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/near"
)

func leadSection(models []entrant) page.Section {
	s, best := page.Section{Title: "Cumulative score differences"}, models[0]
	if len(models) < 2 || best.Days < 2 {
		return s
	}
	models, stragglers := withoutStragglers(models)
	all := page.Lines{Title: "Log-likelihood less the best model's, summed over time", Dates: best.dates()}
	var reaches []float64
	for _, m := range models {
		sum := 0.0
		series := m.series(func(t int, p *backtest.Period) float64 {
			sum += p.Loglik - best.periods[t].Loglik
			return sum
		})
		all.Series, reaches = append(all.Series, series), append(reaches, floats.Norm(series.Values, math.Inf(1)))
	}
	s.Add(page.Text("A line that falls steadily is a model that is steadily worse. "+
		"One that falls in a few steps lost on a few dates, and says less about the future."), all)
	if stragglers != "" {
		s.Add(page.Note(stragglers))
	}

	const squeezed = 0.3 // of the chart's height
	leaders, furthest := 1, slices.Max(reaches)
	for leaders < min(len(models), page.Inks) && reaches[leaders] < squeezed*furthest {
		leaders++
	}
	if leaders > 1 {
		s.Add(page.Lines{Title: "The closest rivals, enlarged", Dates: all.Dates, Series: all.Series[:leaders]})
	}
	return s
}

// withoutStragglers drops the models, beyond those with a colour, that would flatten a chart, and names them.
func withoutStragglers(models []entrant) (_ []entrant, note string) {
	const furthest = 10 // times the median's shortfall
	first := slices.IndexFunc(models, func(m entrant) bool {
		return m.ink() == 0 && m.Difference < furthest*models[len(models)/2].Difference
	})
	if first < 0 {
		return models, ""
	}
	var names []string
	for _, m := range models[first:] {
		names = append(names, quoted(m.Name))
	}
	return models[:first], "Too far behind to be drawn: " + near.List(names) + "."
}
