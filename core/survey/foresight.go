package survey

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// A column foresees returns if its ranks' mean correlation with what follows is beyond both of these.
const (
	bestHonestSkill = 0.2 // strong real signals reach 0.1
	leastCertainty  = 5   // standard errors
)

// foreseeing returns those of a view's columns that tell which assets will do best until the next rows are known.
// The view must have rows from the given period on.
func foreseeing(panel *data.Panel, view *data.View, first int) ([]string, error) {
	names := view.Names()
	skills, gains := make([][]float64, len(names)), make([]float64, len(panel.Assets))
	var held *risk.Exposures
	for t := first; t < len(panel.Dates); t++ {
		for i, y := range panel.Returns.Row(t) {
			if !math.IsNaN(y) {
				gains[i] += y
			}
		}
		latest, err := view.At(t)
		if err != nil {
			return nil, err
		}
		if latest == held {
			continue
		}
		if held != nil {
			sides, weights := sidesOf(gains)
			for j := range names {
				if skill := stat.Correlation(held.Values.Row(j), sides, weights); !math.IsNaN(skill) {
					skills[j] = append(skills[j], skill)
				}
			}
		}
		held = latest
		clear(gains)
	}
	var found []string
	for j, name := range names {
		const fewestDates = 4
		mean, deviation := stat.MeanStdDev(skills[j], nil)
		chance := leastCertainty * stat.StdErr(deviation, float64(len(skills[j])))
		if len(skills[j]) >= fewestDates && math.Abs(mean) > max(bestHonestSkill, chance) {
			found = append(found, name)
		}
	}
	return found, nil
}

// sidesOf returns 1 for a gain in the upper half and 0 for the others, with no weight for assets that did not move.
func sidesOf(gains []float64) (sides, weights []float64) {
	sides, weights = make([]float64, len(gains)), make([]float64, len(gains))
	moves := slices.DeleteFunc(slices.Sorted(slices.Values(gains)), func(gain float64) bool { return gain == 0 })
	for i, gain := range gains {
		if gain == 0 {
			continue
		}
		if weights[i] = 1; gain >= moves[len(moves)/2] {
			sides[i] = 1
		}
	}
	return sides, weights
}
