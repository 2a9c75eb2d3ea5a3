// Package survey says what data files hold, and drafts a study for them.
package survey

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/screen"
)

// Describe returns the facts about a source, one on each line. guessed says that nobody declared its kind.
func Describe(p *data.Profile, guessed bool) string {
	var text strings.Builder
	line := func(label, format string, args ...any) {
		if value := fmt.Sprintf(format, args...); value != "" {
			fmt.Fprintf(&text, "%-16s %s\n", label+":", value)
		}
	}
	if guessed && p.Role == data.ReturnsRole && !(file{Profile: p}).namesReturns() {
		line("Holds", "numbers by date, read below as returns; its name does not say so, and they may be a field or series")
	} else {
		line("Holds", "%s", p.Role)
	}
	line("Format", "%s", p.Format)
	if p.Separator != "" {
		line("Text", "%s, separated by %q", cmp.Or(p.Encoding, "Unicode"), p.Separator)
	}
	line("Sheet", "%s", p.Sheet)
	line("Layout", "%s", p.Layout)
	line("Columns", "%s", some(p.Header))
	line("Dates from", "%s", p.DateColumn)
	line("Date order", "%s", p.DateFormat)
	line("Decimal mark", "%s", p.Decimal)
	line("Assets from", "%s", p.AssetColumn)
	line("Values from", "%s", p.Column)
	line("Exposures", "%s", some(p.Numbers))
	line("Industries", "%s", some(p.Labels))
	panel := p.Panel
	if panel == nil {
		line("Rows", "%d", p.Rows)
		return text.String()
	}
	line("Periods", "%d, from %s to %s; %v a year", len(panel.Dates),
		data.FormatDate(panel.Dates[0]), data.FormatDate(panel.Dates[len(panel.Dates)-1]), panel.PeriodsPerYear)
	line("Assets", "%s", some(panel.Assets))
	gaps := countGaps(panel)
	line("Gaps", "%d (%.1f%% of cells)", gaps, 100*float64(gaps)/float64(len(panel.Dates)*len(panel.Assets)))
	if p.Role != data.ReturnsRole {
		return text.String()
	}
	if guessed {
		line("Kind", "%s (a guess; set --kind if it is wrong)", panel.Kind)
	} else {
		line("Kind", "%s", panel.Kind)
	}
	found := map[string][]string{}
	for _, c := range slices.Concat(panel.Changes, screen.Survey(panel)) {
		found[c.Kind] = append(found[c.Kind], place(c))
	}
	for _, kind := range slices.Sorted(maps.Keys(found)) {
		line("Found "+kind, "%s", some(found[kind]))
	}
	return text.String()
}

func place(c data.Change) string {
	switch {
	case c.From.IsZero():
		return cmp.Or(c.Asset, c.Detail)
	case c.Asset == "":
		return data.FormatDate(c.From)
	}
	return c.Asset + " on " + data.FormatDate(c.From)
}

func countGaps(panel *data.Panel) (gaps int) {
	for t := range panel.Dates {
		for _, value := range panel.Returns.Row(t) {
			if math.IsNaN(value) {
				gaps++
			}
		}
	}
	return gaps
}

// some counts the names, and quotes the first few.
func some(names []string) string {
	const most = 6
	if len(names) == 0 {
		return ""
	}
	list := fmt.Sprintf("%d: %q", len(names), names[:min(len(names), most)])
	if len(names) > most {
		list += " …"
	}
	return list
}
