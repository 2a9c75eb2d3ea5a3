package backtest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/score"
)

// Significance is the most that the chance may be of telling any model from the best when all are as good.
const Significance = 0.05

// Compare summarises the records that finished, best first. They must cover the same periods.
func Compare(records []Record, periodsPerYear float64) []Summary {
	finished := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return r.Err != nil })
	if len(finished) > 1 && len(finished[0].Periods) > 0 {
		given := slices.Clone(finished)
		for place, i := range NewSpan(given, 0, len(given[0].Periods)).Order {
			finished[place] = given[i]
		}
	}
	summaries := make([]Summary, len(finished))
	for i, record := range finished {
		s := record.summarise(periodsPerYear)
		s.Horizons, s.PValue = record.horizons(finished[0], periodsPerYear), 1
		if i > 0 {
			differences := record.logliks()
			floats.Sub(differences, finished[0].logliks())
			difference := score.MeanOf(differences)
			s.Difference, s.DifferenceStderr = difference.Value, difference.Stderr
			// The best was picked after the fact, so any pair of models could have been the one tested.
			pairs := float64(len(finished) * (len(finished) - 1) / 2)
			s.PValue, s.Margin = min(1, pairs*difference.PValue()), difference.Margin(Significance/pairs)
		}
		s.AmongBest = s.PValue >= Significance || math.IsNaN(s.PValue)
		summaries[i] = s
	}
	return summaries
}

func (r Record) summarise(periodsPerYear float64) Summary {
	s := Summary{
		Name: r.Name, Estimator: r.Estimator, Selector: r.Selector,
		Days: len(r.Periods), Seconds: r.Seconds, Fits: r.Fits, LoglikPerAsset: loglikPerAsset(r.Periods),
	}
	mean, deviation := stat.MeanStdDev(r.logliks(), nil)
	s.MeanLoglik, s.Stderr = mean, stat.StdErr(deviation, float64(s.Days))
	returns := series(r.Periods, func(p *Period) float64 { return p.MinVarReturn })
	s.MinVarVol = stat.StdDev(returns, nil) * math.Sqrt(periodsPerYear)
	floats.Div(returns, series(r.Periods, func(p *Period) float64 { return p.MinVarVolatility }))
	s.MinVarBias = stat.StdDev(returns, nil)
	s.Turnover = floats.Sum(series(r.Periods, func(p *Period) float64 { return p.Turnover })) / float64(s.Days-1)
	var explanation score.Explanation
	for _, p := range r.Periods {
		explanation.Add(p.Explanation)
		if p.Refitted && !p.Converged {
			s.Unconverged++
		}
	}
	s.FactorShare, s.Explained = explanation.FactorShare(), explanation.Explained()
	if r.Selector != "" {
		s.Selection = r.selection()
	}
	return s
}

func (r Record) selection() *Selection {
	s, chosen := &Selection{}, map[string]int{}
	for t, p := range r.Periods {
		for _, candidate := range p.Selected {
			chosen[candidate]++
		}
		if p.Refitted {
			s.Refits++
		}
		if t > 0 && !slices.Equal(p.Selected, r.Periods[t-1].Selected) {
			s.Changes++
		}
	}
	for _, candidate := range r.Candidates {
		s.Shares = append(s.Shares, Share{candidate, float64(chosen[candidate]) / float64(len(r.Periods))})
	}
	return s
}

func (r Record) horizons(best Record, periodsPerYear float64) []HorizonSummary {
	single := Horizons(periodsPerYear)[0]
	summaries := []HorizonSummary{summariseHorizon(Windows{single, r.Periods}, best.Periods, periodsPerYear)}
	for i, windows := range r.Longer {
		summaries = append(summaries, summariseHorizon(windows, best.Longer[i].Scores, periodsPerYear))
	}
	return summaries
}

func summariseHorizon(w Windows, best []Period, periodsPerYear float64) HorizonSummary {
	s := HorizonSummary{Horizon: w.Horizon, Windows: len(w.Scores), LoglikPerAsset: loglikPerAsset(w.Scores)}
	for family := range score.Families {
		s.Families[family] = score.Summarise(Tallies(w.Scores, family), Tallies(best, family), periodsPerYear)
	}
	return s
}

// Tallies returns one family's tally in each period.
func Tallies(periods []Period, family score.Family) []score.Tally {
	return series(periods, func(p *Period) score.Tally { return p.Tallies[family] })
}

func loglikPerAsset(periods []Period) float64 {
	return stat.Mean(series(periods, func(p *Period) float64 { return p.Loglik / float64(p.Assets) }), nil)
}

func (r Record) logliks() []float64 {
	return series(r.Periods, func(p *Period) float64 { return p.Loglik })
}

func series[T any](periods []Period, of func(*Period) T) []T {
	values := make([]T, len(periods))
	for t := range periods {
		values[t] = of(&periods[t])
	}
	return values
}
