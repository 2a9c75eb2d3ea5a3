package report

import (
	"strconv"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report/output"
)

func (r factorReport) addSummary(to *jobsJSON) {
	factors := object{}
	for _, f := range r.Factors {
		factors[f.Name] = r.factorJSON(&f)
	}
	to.FactorTests[r.Job.Name] = factors
}

// withEstimates adds each estimate's mean under its name, and its t and p beside it.
func withEstimates(o object, estimates map[string]factortest.Estimate) object {
	for name, e := range estimates {
		o[name], o[name+"_t"], o[name+"_p"] = number(e.Mean), number(e.T()), number(e.P)
		if finite(e.Holm) {
			o[name+"_p_holm"], o[name+"_p_fdr"] = number(e.Holm), number(e.FDR)
		}
	}
	return o
}

func estimateJSON(e factortest.Estimate) object {
	return object{"mean": number(e.Mean), "t": number(e.T()), "periods": e.Periods}
}

func (r factorReport) factorJSON(f *factortest.Factor) object {
	horizons, industries, doubles := object{}, object{}, object{}
	for _, h := range f.Horizons {
		horizons[strconv.Itoa(h.Periods)] = object{"last": estimateJSON(h.Last), "whole": estimateJSON(h.Whole)}
	}
	for _, industry := range f.Industries {
		industries[industry.Label] = estimateJSON(industry.Estimate)
	}
	for _, d := range f.DoubleSorts {
		if doubles[d.Control] == nil {
			doubles[d.Control] = object{}
		}
		doubles[d.Control].(object)[string(d.Weighting)] = doubleSortJSON(d)
	}
	o := object{
		"periods": f.RankIC.Periods, "lags": f.RankIC.Lags, "rank_ic_deviation": number(f.RankIC.Deviation),
		"rank_ic_positive": number(f.RankIC.Positive), "autocorrelation": number(f.Autocorrelation),
		"rebalances": f.Rebalances, "horizons": horizons, "industries": industries, "double_sorts": doubles,
	}
	for _, sort := range f.Sorts {
		o[string(sort.Weighting)] = r.sortJSON(sort)
	}
	return withEstimates(o, map[string]factortest.Estimate{
		"rank_ic": f.RankIC.Estimate, "ic": f.IC.Estimate, "slope": f.Slope.Estimate, "joint_slope": f.JointSlope.Estimate,
	})
}

func (r factorReport) sortJSON(s factortest.Sort) object {
	var quantiles []object
	for q, p := range s.Quantiles {
		quantiles = append(quantiles, withEstimates(sortedJSON(p), map[string]factortest.Estimate{"excess": s.Excess[q]}))
	}
	betas := object{}
	for i, beta := range s.Betas {
		betas[r.Benchmarks[i]] = estimateJSON(beta)
	}
	longShort := withEstimates(sortedJSON(s.LongShort), map[string]factortest.Estimate{"alpha": s.Alpha})
	longShort["betas"] = betas
	return object{"quantiles": quantiles, "long_short": longShort}
}

func sortedJSON(p factortest.Portfolio) object {
	annual := p.Performance()
	return withEstimates(object{
		"periods": len(p.Dates), "volatility": number(annual.Volatility), "sharpe": number(annual.Sharpe),
		"max_drawdown": number(annual.MaxDrawdown), "turnover": number(annual.Turnover),
	}, map[string]factortest.Estimate{"mean": p.MeanGross, "net_mean": p.MeanNet})
}

func doubleSortJSON(d factortest.DoubleSort) object {
	var means [factortest.DoubleQuantiles][]number
	var spreads []object
	for i, row := range d.Means {
		for _, mean := range row {
			means[i] = append(means[i], number(mean))
		}
		spreads = append(spreads, estimateJSON(d.Spreads[i]))
	}
	return object{"means": means, "spreads": spreads, "spread": estimateJSON(d.Spread)}
}

func (r factorReport) files(format output.Format) []output.File {
	return []output.File{r.icFile(format), r.quantilesFile(format)}
}

func (r factorReport) icFile(format output.Format) output.File {
	columns := []output.Column{
		output.Date("date"), output.Text("factor"), output.Int("assets"),
		output.Float("rank_ic"), output.Float("ic"), output.Float("slope"), output.Float("joint_slope"),
	}
	return format.Table(r.Job.Name+"_"+icTable, columns, func(yield func([]any) bool) {
		for _, f := range r.Factors {
			for t, date := range r.Dates {
				if f.Assets[t] > 0 && !yield([]any{
					date, f.Name, f.Assets[t], f.RankIC.Values[t], f.IC.Values[t], f.Slope.Values[t], f.JointSlope.Values[t],
				}) {
					return
				}
			}
		}
	})
}

func (r factorReport) quantilesFile(format output.Format) output.File {
	columns := []output.Column{output.Date("date"), output.Text("factor"), output.Text("weighting")}
	for q := range r.Quantiles {
		columns = append(columns, output.Float("q"+strconv.Itoa(q+1)))
	}
	for _, name := range []string{"long_short", "long_short_net", "turnover"} {
		columns = append(columns, output.Float(name))
	}
	return format.Table(r.Job.Name+"_"+quantilesTable, columns, func(yield func([]any) bool) {
		var row []any
		for _, f := range r.Factors {
			for _, sort := range f.Sorts {
				both := sort.LongShort
				for t, date := range both.Dates {
					row = append(row[:0], date, f.Name, string(sort.Weighting))
					for _, q := range sort.Quantiles {
						row = append(row, q.Gross[t])
					}
					if row = append(row, both.Gross[t], both.Net[t], both.Turnover[t]); !yield(row) {
						return
					}
				}
			}
		}
	})
}
