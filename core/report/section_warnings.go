package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/near"
)

func warningsSection(c *core.Results, audit auditJSON) page.Section {
	s := page.Section{Title: "Warnings"}
	if warnings := slices.Concat(failures(c), c.Warnings, firstFew(ModelWarnings(c), mostModels)); len(warnings) > 0 {
		s.Add(page.List(warnings))
	} else {
		s.Add(page.Text("There were none about the data or the models."))
	}
	if len(audit.Changes) > 0 {
		var counts []string
		for _, kind := range slices.Sorted(maps.Keys(audit.Changes)) {
			counts = append(counts, kind+" "+strconv.Itoa(audit.Changes[kind]))
		}
		s.Add(page.Note("The table of changes lists all that was dropped or changed in the data: " +
			strings.Join(counts, ", ") + "."))
	}
	return s
}

func failures(c *core.Results) (reasons []string) {
	for _, r := range c.Records {
		if r.Err != nil {
			reasons = append(reasons, r.Name+" stopped after "+count(len(r.Periods), "period")+": "+r.Err.Error())
		}
	}
	reasons = firstFew(reasons, mostModels)
	for _, job := range c.Jobs {
		about := job.Kind + " " + quoted(job.Name)
		if job.Err != nil {
			reasons = append(reasons, about+" failed: "+job.Err.Error())
		}
		for _, warning := range job.Warnings {
			reasons = append(reasons, about+": "+warning)
		}
	}
	return reasons
}

// ModelWarnings gives each model's first few, and says once what several have in common.
func ModelWarnings(c *core.Results) (warnings []string) {
	const most = 3
	models := map[string][]string{}
	note := func(model, warning string) {
		if models[warning] == nil {
			warnings = append(warnings, warning)
		}
		models[warning] = append(models[warning], model)
	}
	for _, r := range c.Records {
		for _, warning := range r.Warnings[:min(len(r.Warnings), most)] {
			note(r.Name, warning)
		}
		if more := len(r.Warnings) - most; more > 0 {
			note(r.Name, count(more, "more warning")+", in summary.json")
		}
	}
	for _, s := range c.Summaries {
		if s.Unconverged > 0 {
			note(s.Name, unconverged(s))
		}
	}
	for i, warning := range warnings {
		warnings[i] = near.List(models[warning]) + ": " + warning
	}
	return warnings
}
