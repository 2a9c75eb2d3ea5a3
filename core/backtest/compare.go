package backtest

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Compare summarises the records that finished, best first. They must cover the same periods.
func Compare(records []Record, periodsPerYear float64) []Summary {
	finished := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return r.Err != nil })
	slices.SortStableFunc(finished, func(a, b Record) int {
		return cmp.Compare(floats.Sum(b.logliks()), floats.Sum(a.logliks()))
	})
	summaries := make([]Summary, len(finished))
	for i, record := range finished {
		summaries[i] = record.summarise(periodsPerYear)
		if i > 0 {
			differences := record.logliks()
			floats.Sub(differences, finished[0].logliks())
			summaries[i].Difference, summaries[i].DifferenceStderr = meanAndError(differences)
		}
	}
	return summaries
}

func (r Record) summarise(periodsPerYear float64) Summary {
	s := Summary{
		Name: r.Name, Estimator: r.Estimator, Selector: r.Selector,
		Days: len(r.Periods), Seconds: r.Seconds, Fits: r.Fits,
	}
	s.MeanLoglik, s.Stderr = meanAndError(r.logliks())
	s.LoglikPerAsset = stat.Mean(r.series(func(p Period) float64 { return p.Loglik / float64(p.Assets) }), nil)
	returns := r.series(func(p Period) float64 { return p.MinVarReturn })
	s.MinVarVol = stat.StdDev(returns, nil) * math.Sqrt(periodsPerYear)
	s.MinVarBias = stat.StdDev(r.series(func(p Period) float64 { return p.MinVarReturn / p.MinVarVolatility }), nil)
	for _, p := range r.Periods {
		if p.Refitted && !p.Converged {
			s.Unconverged++
		}
	}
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

func (r Record) logliks() []float64 { return r.series(func(p Period) float64 { return p.Loglik }) }

func (r Record) series(of func(Period) float64) []float64 {
	values := make([]float64, len(r.Periods))
	for t, p := range r.Periods {
		values[t] = of(p)
	}
	return values
}

func meanAndError(x []float64) (mean, standardError float64) {
	mean, deviation := stat.MeanStdDev(x, nil)
	return mean, stat.StdErr(deviation, float64(len(x)))
}
