package report

import (
	"fmt"
	"maps"
	"strconv"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/crowding"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report/output"
)

const (
	crowdingTable     = "crowding"
	alarmsTable       = "alarms"
	correlationsTable = "correlations"
	directionTable    = "direction"
	timingTable       = "timing"
)

var crowdingKind = jobKind{
	tables: []string{crowdingTable, alarmsTable, correlationsTable, directionTable, timingTable},
	report: func(job core.JobResult, rivals []core.JobResult) jobReport {
		r := crowdingReport{measured: measured{job.Outcome.(*core.CrowdingMeasured)}, leads: job.Name == rivals[0].Name}
		for _, rival := range rivals {
			r.field = append(r.field, measured{rival.Outcome.(*core.CrowdingMeasured)})
		}
		return r
	},
}

// measured is one factor's crowding.
type measured struct{ *core.CrowdingMeasured }

// crowdingReport shows a factor's crowding. The study's first also shows them all side by side, and their timing.
type crowdingReport struct {
	measured
	field []measured
	leads bool
}

func (m measured) settings() object {
	settings := object{
		"factor": m.Job.Factor, "exclude": list(m.Flags), "quantiles": m.Quantiles, "window": m.Window,
		"history": m.History, "min_history": m.MinHistory, "threshold": m.Threshold,
		"predictors": predictorSettings(m.Job.Predictors),
	}
	for i, valuation := range crowding.UsualValuations {
		settings[valuation.Setting] = m.Valuations[i]
	}
	maps.Copy(withoutUnset(settings), object{"min_listed": *m.MinListed, "cost": *m.Cost, "seed": m.Seed})
	return settings
}

func (r crowdingReport) addSummary(to *jobsJSON) {
	indicators, correlations, exposures := object{}, object{}, []string{}
	for i, name := range crowding.Names[:crowding.Indicators] {
		indicators[name] = object{
			"value": number(r.Today.Values[i]), "percentile": number(r.Today.Percentiles[i]),
			"weight": number(r.Today.Weights[i]),
		}
	}
	for _, name := range crowding.Names {
		correlations[name] = object{}
	}
	for _, c := range r.Correlations {
		correlations[crowding.Names[c.Measure]].(object)[strconv.Itoa(c.Months)] = withEstimates(
			object{"months": c.Return.Periods}, map[string]factortest.Estimate{"return": c.Return, "volatility": c.Volatility})
	}
	for _, part := range r.Parts {
		exposures = append(exposures, part.Name)
	}
	summary := object{
		"date": data.FormatDate(r.Today.Date), "exposures": exposures, "months": len(r.Months),
		"composite": number(r.Today.Values[crowding.Composite]), "crowded": crowdedOrNil(r.Today),
		"percentile": number(r.Today.Percentiles[crowding.Composite]), "elevated": list(r.Elevated()),
		"lacking": list(r.Lacking), "indicators": indicators, "correlations": correlations,
	}
	if r.Direction != nil {
		summary["direction"] = directionJSON(r.Direction)
	}
	to.Crowding[r.Job.Name] = summary
	if t := r.Timing; t != nil {
		to.CrowdingTiming = timingJSON(t)
	}
}

// crowdedOrNil is nil where there is too little history to say.
func crowdedOrNil(r crowding.Reading) any {
	if !r.Judged() {
		return nil
	}
	return r.Crowded
}

func directionJSON(d *crowding.Direction) object {
	calls := object{}
	for _, c := range d.Calls {
		calls[c.Name] = withEstimates(object{"accuracy": number(c.Accuracy), "long_share": number(c.LongShare)},
			map[string]factortest.Estimate{"lead": c.Lead})
	}
	return object{"features": d.Features, "training_weeks": d.Learnt, "test_weeks": len(d.Dates), "calls": calls}
}

func timingJSON(t *crowding.Timing) object {
	dates := t.Strategies[0].Dates
	o := object{"cost": t.Cost, "from": data.FormatDate(dates[0]), "to": data.FormatDate(dates[len(dates)-1])}
	for _, s := range t.Strategies {
		p := s.Performance()
		o[s.Name] = object{
			"return": number(p.Return), "gross_return": number(p.GrossReturn), "volatility": number(p.Volatility),
			"sharpe": number(p.Sharpe), "max_drawdown": number(p.MaxDrawdown), "turnover": number(p.Turnover),
			"lead": number(s.Lead.Mean * s.PeriodsPerYear), "lead_t": number(s.Lead.T()), "lead_p": number(s.Lead.P),
		}
	}
	return o
}

func (r crowdingReport) files(format output.Format) []output.File {
	files := []output.File{r.crowdingFile(format), r.alarmsFile(format), r.correlationsFile(format)}
	if d := r.Direction; d != nil {
		columns := []output.Column{output.Float("long_short")}
		for _, c := range d.Calls[1:] {
			columns = append(columns, output.Bool(c.Name))
		}
		files = append(files, r.datedFile(format, directionTable, d.Dates, columns, func(k, j int) any {
			if j == 0 {
				return d.Returns[k]
			}
			return d.Calls[j].Long[k]
		}))
	}
	if t := r.Timing; t != nil {
		var columns []output.Column
		for _, s := range t.Strategies {
			columns = append(columns, output.Float(s.Name))
		}
		files = append(files, r.datedFile(format, timingTable, t.Strategies[0].Dates, columns,
			func(k, j int) any { return t.Strategies[j].Net[k] }))
	}
	return files
}

// datedFile has a row for each date k, and after the date a cell for each column j.
func (m measured) datedFile(
	f output.Format, table string, dates []time.Time, columns []output.Column, cell func(k, j int) any,
) output.File {
	columns, width := append([]output.Column{output.Date("date")}, columns...), len(columns)
	return f.Table(m.Job.Name+"_"+table, columns, func(yield func([]any) bool) {
		for k, date := range dates {
			row := []any{date}
			for j := range width {
				row = append(row, cell(k, j))
			}
			if !yield(row) {
				return
			}
		}
	})
}

func (m measured) monthEnds() (dates []time.Time) {
	for _, month := range m.Months {
		dates = append(dates, month.Date)
	}
	return dates
}

func (m measured) crowdingFile(format output.Format) output.File {
	var columns []output.Column
	for _, name := range crowding.Names {
		columns = append(columns, output.Float(name))
	}
	return m.datedFile(format, crowdingTable, m.monthEnds(), columns, func(k, j int) any { return m.Months[k].Values[j] })
}

func (m measured) alarmsFile(format output.Format) output.File {
	columns := []output.Column{output.Bool("crowded")}
	for _, name := range crowding.Names {
		columns = append(columns, output.Float(name+"_percentile"))
	}
	for _, name := range crowding.Names[:crowding.Indicators] {
		columns = append(columns, output.Float(name+"_weight"))
	}
	return m.datedFile(format, alarmsTable, m.monthEnds(), columns, func(k, j int) any {
		switch month := &m.Months[k]; {
		case j == 0:
			return crowdedOrNil(*month)
		case j <= crowding.Measures:
			return month.Percentiles[j-1]
		default:
			return month.Weights[j-1-crowding.Measures]
		}
	})
}

func (m measured) correlationsFile(format output.Format) output.File {
	columns := []output.Column{output.Text("indicator"), output.Int("horizon"), output.Int("months")}
	for _, with := range []string{"return", "volatility"} {
		for _, figure := range []string{"%s", "%s_stderr", "%s_p", "%s_p_holm"} {
			columns = append(columns, output.Float(fmt.Sprintf(figure, with)))
		}
	}
	return format.Table(m.Job.Name+"_"+correlationsTable, columns, func(yield func([]any) bool) {
		for _, c := range m.Correlations {
			row := []any{crowding.Names[c.Measure], c.Months, c.Return.Periods}
			for _, e := range []factortest.Estimate{c.Return, c.Volatility} {
				row = append(row, e.Mean, e.Stderr, e.P, e.Holm)
			}
			if !yield(row) {
				return
			}
		}
	})
}
