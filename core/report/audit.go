package report

import (
	"maps"
	"runtime/debug"
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	datatable "hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/report/output"
)

// auditJSON is the part of summary.json and model.json that says what they were made from.
type auditJSON struct {
	Version  string            `json:"version"`
	Inputs   []datatable.Input `json:"inputs"`
	Settings object            `json:"settings"`
	Changes  map[string]int    `json:"changes"`
}

type object = map[string]any

// version is hyfa's, as Go stamped it on the build.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return ""
}

func newAuditJSON(a core.Audit, changes []data.Change) auditJSON {
	audit := auditJSON{Version: version(), Inputs: []datatable.Input{}, Changes: map[string]int{}}
	for _, change := range changes {
		audit.Changes[change.Kind]++
	}
	blocks, models := object{}, object{}
	for _, r := range a.Readings {
		audit.Inputs, blocks[r.Block] = append(audit.Inputs, r.Inputs...), blockSettings(r, a)
	}
	for i, block := range a.Characteristics {
		blocks["characteristics."+block.Name] = characteristicSettings(block, a.Formulas[i])
	}
	for _, m := range a.Models {
		settings := object{
			"half_life": m.Memory.HalfLife, "window": m.Memory.Window, "exposures": list(m.Exposures), "seed": m.Seed,
			"estimator": object{"name": m.Estimator.Name, "options": m.Estimator.Options},
		}
		if m.Selector != nil {
			settings["selector"] = object{"name": m.Selector.Name, "options": m.Selector.Options}
		}
		models[m.Name] = withoutUnset(settings)
	}
	backtest := object{"warmup": a.Warmup, "refit_every": a.RefitEvery}
	if !a.From.IsZero() {
		backtest["from"], backtest["to"] = data.FormatDate(a.From), data.FormatDate(a.To)
	}
	audit.Settings = object{"data": blocks, "models": models, "backtest": backtest}
	return audit
}

var standardizeSetting = map[data.Standardize]any{data.ZScore: true, data.Rank: "rank", data.AsGiven: false}

func blockSettings(r data.Reading, a core.Audit) object {
	spec := a.Data
	settings := withoutUnset(object{
		"path": r.Path, "format": string(r.Format), "layout": string(r.Layout), "separator": r.Separator,
		"encoding": r.Encoding, "date_format": r.DateFormat, "decimal": r.Decimal, "sheet": r.Sheet, "table": r.Table,
		"column": r.Column, "date_column": r.DateColumn, "asset_column": r.AssetColumn,
		"row_labels": r.RowLabels, "column_labels": r.ColumnLabels,
	})
	if r.Block == "returns" {
		settings["kind"], settings["screen"] = spec.Returns.Kind, !spec.Returns.Unscreened
	}
	for _, b := range spec.Blocks {
		switch r.Block {
		case "exposures." + b.Name:
			settings["lag"], settings["market"], settings["standardize"] = b.Lag, b.Market,
				standardizeSetting[b.Standardize]
		case "industries." + b.Name:
			settings["lag"] = b.Lag
		}
	}
	for _, s := range spec.Series {
		if r.Block == "series."+s.Name {
			settings["kind"] = s.Kind
		}
	}
	for _, f := range spec.Fields {
		if r.Block == "field."+f.Name {
			settings["lag"] = f.Lag
			maps.Copy(settings, withoutUnset(object{"max_age": f.MaxAge}))
		}
	}
	for _, s := range a.Statements {
		if r.Block == "statements."+s.Name {
			maps.Copy(settings, object{
				"period_column": s.PeriodColumn, "announced_column": s.AnnouncedColumn, "lag": s.Lag,
				"safe_lag": s.SafeLag, "flows": s.Flows, "year_end": s.YearEnd,
			})
		}
	}
	return settings
}

func withoutUnset(settings object) object {
	maps.DeleteFunc(settings, func(_ string, value any) bool { return slices.Contains([]any{"", 0, 0.0}, value) })
	return settings
}

var changeColumns = []output.Column{
	output.Text("kind"), output.Text("asset"), output.Date("from"), output.Date("to"),
	output.Float("value"), output.Text("detail"),
}

func changesFile(changes []data.Change, format output.Format) output.File {
	return format.Table(changesTable, changeColumns, func(yield func([]any) bool) {
		for _, c := range changes {
			if !yield([]any{c.Kind, c.Asset, c.From, c.To, c.Value, c.Detail}) {
				return
			}
		}
	})
}
