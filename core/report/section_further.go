package report

import (
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/score"
)

// keyFamilies are those shown where there is no room for all.
var keyFamilies = []score.Family{score.Equal, score.Optimised, score.MinVar}

func furtherSection(models []entrant) page.Section {
	s := page.Section{Title: "Tails, horizons and QLIKE"}
	if models[0].Days < 2 {
		return s
	}
	s.Add(exceedances(models), page.Note("The share of losses above the value at risk of a normal distribution. "+
		"It should be 5% and 1%. A shaded figure is over two binomial standard errors away; "+
		"fat tails alone raise the second."))
	if t := longerHorizons(models); len(t.Columns) > 1 {
		s.Add(t, page.Note(fmt.Sprintf("The forecast at the start of each window, scaled by its length, against the "+
			"sum of its returns. Windows do not overlap, so there are few, and these figures are less sure than "+
			"those for a %s.", models[0].unit())))
	}
	if len(models) > 1 {
		s.Add(familyTable("QLIKE, less that of the best model", models[1:], qlikeCell),
			page.Note("QLIKE is the mean of ln σ² + r²/σ²; lower is better. A shaded figure is over 0.01 and two "+
				"standard errors from zero: orange is worse than the best model, and blue better. In the last two "+
				"columns each model has its own weights, so QLIKE rewards low risk as well as a right forecast."))
	}
	return s
}

func exceedances(models []entrant) page.Table {
	cell := func(share, expected float64) page.Cell {
		stderr := math.Sqrt(expected * (1 - expected) / float64(models[0].Days))
		return page.Cell{Text: percent(share, 1), Tone: toneOf(share-expected, stderr)}
	}
	beyond95 := func(s score.Summary) page.Cell { return cell(s.Beyond95, 0.05) }
	beyond99 := func(s score.Summary) page.Cell { return cell(s.Beyond99, 0.01) }
	var columns []scoreColumn
	for _, family := range append([]score.Family{score.Assets}, keyFamilies...) {
		group := familyWords[family].title
		columns = append(columns, scoreColumn{page.Column{Title: "95%", Group: group}, 0, family, beyond95},
			scoreColumn{page.Column{Title: "99%", Group: group}, 0, family, beyond99})
	}
	return scoreTable("Losses beyond the value at risk", models, columns)
}

func longerHorizons(models []entrant) page.Table {
	var columns []scoreColumn
	for i, h := range models[0].Horizons {
		if i == 0 || h.Windows < 2 {
			continue
		}
		group := fmt.Sprintf("A %s (%s)", h.Name, count(h.Windows, "window"))
		for _, family := range keyFamilies {
			column := page.Column{Title: familyWords[family].title, Group: group}
			columns = append(columns, scoreColumn{column, i, family, biasCell})
		}
	}
	return scoreTable("Bias at longer horizons", models, columns)
}

func qlikeCell(s score.Summary) page.Cell {
	const negligible = 0.005 // as an error
	tone := toneOf(s.QLIKEDifference, max(s.QLIKEDifferenceStderr, negligible))
	return page.Cell{Text: figure(s.QLIKEDifference, 3), Tone: tone}
}

func toneOf(difference, stderr float64) page.Tone {
	switch {
	case difference > 2*stderr:
		return page.High
	case difference < -2*stderr:
		return page.Low
	default:
		return page.Plain
	}
}
