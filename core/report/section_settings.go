package report

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/session"
)

func settingsSection(c *core.Results, audit auditJSON) page.Section {
	s := page.Section{Title: "Settings"}
	study := page.Table{Columns: page.Columns(page.Words, "Block", "Settings, with the defaults filled in")}
	if len(c.Records) > 0 {
		schedule := pairs(audit.Settings["backtest"].(object)) + ", " + pairs(object{"periods_per_year": c.PeriodsPerYear})
		study.Rows = append(study.Rows, page.Cells("backtest", schedule))
	}
	for _, job := range finishedJobs(c) {
		study.Rows = append(study.Rows, page.Cells(job.Kind+"."+job.Name, pairs(job.settings())))
	}
	for _, r := range c.Audit.Readings {
		study.Rows = append(study.Rows, page.Cells(r.Block, pairs(blockSettings(r, c.Audit))))
	}
	for i, block := range c.Audit.Characteristics {
		study.Rows = append(study.Rows, characteristicRows(block, c.Audit.Formulas[i])...)
	}
	shared := sharedOptions(c.Audit.Models)
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		study.Rows = append(study.Rows, page.Cells("every "+name, pairs(shared[name])))
	}
	if s.Add(study); len(c.Audit.Models) > 0 {
		s.Add(modelSettings(shownModels(c), shared))
	}

	const mostInputs = 12 // a folder may hold a file for each asset
	inputs := page.Table{Title: "Inputs", Columns: []page.Column{
		{Title: "File", Kind: page.Words}, {Title: "SHA-256"}, {Title: "Bytes"},
	}}
	for _, input := range audit.Inputs[:min(len(audit.Inputs), mostInputs)] {
		inputs.Rows = append(inputs.Rows, page.Cells(input.Path, input.SHA256, fmt.Sprint(input.Size)))
	}
	if len(inputs.Rows) > 0 {
		s.Add(inputs)
	}
	if more := len(audit.Inputs) - mostInputs; more > 0 {
		s.Add(page.Note("summary.json lists " + count(more, "more file") + "."))
	}
	return s
}

// shownModels returns all the models or, of many, those that the rest of the page shows.
func shownModels(c *core.Results) []core.Model {
	if len(c.Audit.Models) <= mostModels || len(c.Summaries) == 0 {
		return c.Audit.Models
	}
	leaders := c.Summaries[:min(len(c.Summaries), mostModels)]
	return slices.DeleteFunc(slices.Clone(c.Audit.Models), func(m core.Model) bool {
		return !slices.ContainsFunc(leaders, func(s backtest.Summary) bool { return s.Name == m.Name })
	})
}

// sharedOptions returns, for each estimator that several models use, the options on which they all agree.
func sharedOptions(models []core.Model) map[string]object {
	shared, users := map[string]object{}, map[string]int{}
	for _, m := range models {
		name := m.Estimator.Name
		if users[name]++; users[name] == 1 {
			shared[name] = maps.Clone(m.Estimator.Options)
		}
		maps.DeleteFunc(shared[name], func(option string, value any) bool {
			return !reflect.DeepEqual(value, m.Estimator.Options[option])
		})
	}
	maps.DeleteFunc(shared, func(name string, options object) bool { return users[name] < 2 || len(options) == 0 })
	return shared
}

func modelSettings(models []core.Model, shared map[string]object) page.Table {
	const mostExposures = 12
	t := modelTable("Models", page.Columns(page.Words, "Estimator and selector", "Memory", "Exposures")...)
	for _, m := range models {
		method, exposures := choice(m.Estimator, shared[m.Estimator.Name]), strings.Join(m.Exposures, ", ")
		if m.Selector != nil {
			method += "; " + choice(*m.Selector, nil)
		}
		if m.Seed != 0 {
			method += fmt.Sprint("; seed ", m.Seed)
		}
		if len(m.Exposures) > mostExposures {
			exposures = fmt.Sprintf("%s and %d more", strings.Join(m.Exposures[:mostExposures], ", "),
				len(m.Exposures)-mostExposures)
		}
		memory := pairs(withoutUnset(object{"half_life": m.Memory.HalfLife, "window": m.Memory.Window}))
		t.Rows = append(t.Rows, page.Cells(m.Name, method, memory, cmp.Or(exposures, "none")))
	}
	return t
}

func choice(c session.Choice, shared object) string {
	own := maps.Clone(c.Options)
	if maps.DeleteFunc(own, func(option string, _ any) bool { return shared[option] != nil }); len(own) == 0 {
		return c.Name
	}
	return c.Name + " (" + pairs(own) + ")"
}

// pairs lists settings by name. Its spaces let no line break within one.
func pairs(settings map[string]any) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value := fmt.Sprint(settings[name])
		if strings.ContainsAny(value, ",; \t") {
			value = `"` + value + `"`
		}
		all = append(all, name+"\u00a0=\u00a0"+value)
	}
	return strings.Join(all, ", ")
}

// predictorSettings describes a job's predictors.
func predictorSettings(predictors []session.Choice) []string {
	described := []string{}
	for _, c := range predictors {
		described = append(described, choice(c, nil))
	}
	return described
}
