package report

import (
	"maps"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/page"
)

var trackKind = jobKind{tradingTables, func(r core.JobResult, _ []core.JobResult) jobReport {
	outcome := r.Outcome.(*core.Tracked)
	return tracked{traded{r, &outcome.Portfolios, "Index tracking", "index"}, outcome.Job, outcome.Details}
}}

type tracked struct {
	traded
	job     core.Track
	details map[string]float64
}

func (t tracked) addSummary(to *jobsJSON) {
	summary, details := t.summary(), object{}
	for name, value := range t.details {
		details[name] = number(value)
	}
	summary["method"], summary["details"] = t.job.Method, details
	to.Tracking[t.Name] = summary
}

func (t tracked) settings() object {
	settings := object{
		"names": t.job.Names, "min_weight": t.job.MinWeight, "max_weight": t.job.MaxWeight, "method": t.job.Method,
		"model": t.job.Model, "window": t.job.Window, "seed": t.job.Seed, "index_kind": t.job.Index.Kind,
	}
	maps.Copy(settings, tradingSettings(t.job.Trading))
	return withoutUnset(settings)
}

func (t tracked) sections() []page.Section {
	return t.section("At most " + count(t.job.Names, "name") + " follow the index, by the method " +
		quoted(string(t.job.Method)) + ".")
}
