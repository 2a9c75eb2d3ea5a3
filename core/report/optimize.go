package report

import (
	"fmt"
	"maps"
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/optimize"
	"hyfa.dev/hyfa/core/report/page"
)

var optimizeKind = jobKind{tradingTables, func(r core.JobResult, _ []core.JobResult) jobReport {
	outcome := r.Outcome.(*core.Optimized)
	o := optimized{traded{r, &outcome.Portfolios, "Optimisation", ""}, outcome}
	if outcome.Job.Benchmark != nil {
		o.against = "benchmark"
	}
	return o
}}

type optimized struct {
	traded
	outcome *core.Optimized
}

// limitUse is a limit at the last rebalance, and the share of all in which it bound.
type limitUse struct {
	optimize.Usage
	bindingShare float64
}

func (o optimized) limits() (uses []limitUse) {
	all := o.outcome.Usage
	for _, last := range all[len(all)-1] {
		bound := 0.0
		for _, usage := range all {
			if slices.ContainsFunc(usage, func(u optimize.Usage) bool {
				return u.Binding && u.Name == last.Name && u.Min == last.Min && u.Max == last.Max
			}) {
				bound++
			}
		}
		uses = append(uses, limitUse{last, bound / float64(len(all))})
	}
	return uses
}

func (o optimized) addSummary(to *jobsJSON) {
	summary, limits := o.summary(), []object{}
	for _, l := range o.limits() {
		limits = append(limits, object{
			"name": l.Name, "value": number(l.Value), "min": number(l.Min), "max": number(l.Max),
			"binding_share": number(l.bindingShare),
		})
	}
	summary["model"], summary["limits"] = o.outcome.Job.Model, limits
	if expected := o.outcome.Expected; finite(expected[0]) {
		summary["expected_return"] = number(expected[len(expected)-1] * o.Ledger.PeriodsPerYear)
	}
	to.Optimizations[o.Name] = summary
}

func (o optimized) settings() object {
	job := o.outcome.Job
	settings := object{
		"model": job.Model, "forecasts": job.Forecasts, "risk_aversion": job.RiskAversion, "horizon": job.Horizon,
	}
	maps.Copy(settings, tradingSettings(job.Trading))
	withoutUnset(settings)
	settings["invested"], settings["min_weight"] = 1, job.MinWeight
	addGiven(settings, map[string]*float64{
		"invested": job.Invested, "max_weight": job.MaxWeight, "max_active_weight": job.MaxActiveWeight,
		"max_gross": job.MaxGross, "max_turnover": job.MaxTurnover,
	})
	if e := job.Expected; e != nil {
		settings["expected_returns.periods"], settings["expected_returns.percent"] = e.Periods, e.Percent
	}
	for i, l := range job.Limits {
		prefix := "limit." + l.On + "."
		if slices.IndexFunc(job.Limits, func(other core.Limit) bool { return other.On == l.On }) < i {
			prefix = fmt.Sprintf("limit.%s.%d.", l.On, i+1)
		}
		if addGiven(settings, map[string]*float64{prefix + "min": l.Min, prefix + "max": l.Max}); l.Only != nil {
			settings[prefix+"only"] = l.Only
		}
		if l.OfModel {
			settings[prefix+"of"] = "model"
		}
	}
	return settings
}

func addGiven(settings object, optional map[string]*float64) {
	for name, value := range optional {
		if value != nil {
			settings[name] = *value
		}
	}
}

func (o optimized) sections() []page.Section {
	aim := "The portfolio of least " + o.riskName()
	if finite(o.outcome.Expected[0]) {
		aim = "The best balance of expected return and " + o.riskName()
	}
	aim += ", by the model " + quoted(o.outcome.Job.Model) + "."
	table := page.Table{Title: "Limits, at the last rebalance", Columns: append(
		page.Columns(page.Words, "On"), page.Columns(page.Figures, "Min", "Value", "Max", "Rebalances in which it bound")...)}
	for _, l := range o.limits() {
		row := page.Cells(l.Name, figure(l.Min, 3), figure(l.Value, 3), figure(l.Max, 3), percent(l.bindingShare, 0))
		if l.Binding {
			row[2].Tone = page.Strong
		}
		table.Rows = append(table.Rows, row)
	}
	switch {
	case table.Rows == nil:
		return o.section(aim)
	case o.against != "":
		return o.section(aim, table, page.Note("Exposures are the portfolio's less the benchmark's."))
	}
	return o.section(aim, table)
}
