package predict

import (
	"slices"
	"time"

	"hyfa.dev/hyfa/core/factortest"
)

// Contest is one result's lead over another, on what they share.
type Contest struct {
	A, B      int                 // indexes of the results
	RankIC    factortest.Estimate // of forecasts for the same span, since a rank IC grows with that
	LongShort factortest.Estimate // of each period's return, equally weighted and after costs
}

// Compare tests each pair of results once, with p values that allow for the number of pairs.
func Compare(results []*Result) (contests []Contest) {
	for a, first := range results {
		for b := a + 1; b < len(results); b++ {
			second := results[b]
			x, y := first.Portfolios.Factors[0].Sorts[0].LongShort, second.Portfolios.Factors[0].Sorts[0].LongShort
			contests = append(contests, Contest{
				A: a, B: b, RankIC: leadInRankIC(first.All.Forecasts, second.All.Forecasts),
				LongShort: leadInReturn(x, y),
			})
		}
	}
	var ics, spreads []*factortest.Estimate
	for i := range contests {
		ics, spreads = append(ics, &contests[i].RankIC), append(spreads, &contests[i].LongShort)
	}
	factortest.Adjust(ics, len(contests))
	factortest.Adjust(spreads, len(contests))
	return contests
}

func leadInRankIC(a, b []Forecast) factortest.Estimate {
	var differences []float64
	for _, f := range a {
		j, shared := slices.BinarySearchFunc(b, f.Row, func(g Forecast, row int) int { return g.Row - row })
		if shared && b[j].End == f.End {
			differences = append(differences, f.RankIC-b[j].RankIC)
		}
	}
	return factortest.Mean(differences)
}

func leadInReturn(a, b factortest.Portfolio) factortest.Estimate {
	var differences []float64
	for i, date := range a.Dates {
		if j, shared := slices.BinarySearchFunc(b.Dates, date, time.Time.Compare); shared {
			differences = append(differences, a.Net[i]-b.Net[j])
		}
	}
	return factortest.Mean(differences)
}
