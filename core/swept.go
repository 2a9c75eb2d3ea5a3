package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/score"
)

// Sweep compares the models that share a [Model.Sweep], as far as they finished. A model is an index into Models.
type Sweep struct {
	Name    string
	Models  []string // in the study's order
	Failed  int      // further models, which did not finish
	Options []SweptOption
	Whole   backtest.Span
	backtest.Holdout
}

// SweptOption is a setting in which the models of a sweep differ.
type SweptOption struct {
	Name   string // half_life, window, exposures, seed, estimator, selector, estimator.OPTION or selector.OPTION
	Values []any  // of each model: a float64, a string, or nil if the model has no such setting
	Levels []Level
}

// Level is one value of an option. Levels are in ascending order, and nil comes first.
type Level struct {
	Value  any
	Models []int      // those that have it, best first over the whole backtest
	Gap    score.Mean // of the first of them to the best of the sweep
}

// Sweeps returns the sweeps of which at least two models finished, with at least two periods.
func (r *Results) Sweeps() (sweeps []Sweep) {
	var names []string
	members := map[string][]int{}
	for i, m := range r.Audit.Models[:min(len(r.Audit.Models), len(r.Records))] {
		if m.Sweep != "" && members[m.Sweep] == nil {
			names = append(names, m.Sweep)
		}
		members[m.Sweep] = append(members[m.Sweep], i)
	}
	for _, name := range names {
		s := Sweep{Name: name}
		var records []backtest.Record
		var settings []map[string]any
		for _, i := range members[name] {
			if record := r.Records[i]; record.Err == nil {
				s.Models, records = append(s.Models, record.Name), append(records, record)
				settings = append(settings, r.Audit.Models[i].settings())
			}
		}
		if len(records) < 2 || len(records[0].Periods) < 2 {
			continue
		}
		s.Failed = len(members[name]) - len(records)
		s.Whole, s.Holdout = backtest.NewSpan(records, 0, len(records[0].Periods)), backtest.NewHoldout(records)
		for _, option := range swept(settings) {
			s.Options = append(s.Options, newSweptOption(option, settings, s.Whole))
		}
		sweeps = append(sweeps, s)
	}
	return sweeps
}

// settings names each setting that a resolved model has. A seed is text, since its size means nothing.
func (m Model) settings() map[string]any {
	settings := map[string]any{
		"estimator": m.Estimator.Name, "exposures": plainValue(m.Exposures), "seed": fmt.Sprint(m.Seed),
	}
	for name, value := range map[string]float64{"half_life": m.Memory.HalfLife, "window": float64(m.Memory.Window)} {
		if value > 0 {
			settings[name] = value
		}
	}
	for name, value := range m.Estimator.Options {
		settings["estimator."+name] = plainValue(value)
	}
	if m.Selector != nil {
		settings["selector"] = m.Selector.Name
		for name, value := range m.Selector.Options {
			settings["selector."+name] = plainValue(value)
		}
	}
	return settings
}

func plainValue(value any) any {
	switch v := value.(type) {
	case float64:
		return v
	case int:
		return float64(v)
	case []string:
		return "[" + strings.Join(v, ", ") + "]"
	default:
		return fmt.Sprint(v)
	}
}

// swept returns the settings that differ between two models with the same estimator or, for a selector's options,
// with the same selector. What differs only because the components do is told by their names.
func swept(models []map[string]any) []string {
	names := map[string]bool{}
	for _, settings := range models {
		for name := range settings {
			names[name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool {
		component, seen := "estimator", map[any]any{}
		if strings.HasPrefix(name, "selector.") {
			component = "selector"
		} else if name == "estimator" || name == "selector" {
			component = ""
		}
		for _, settings := range models {
			if value, ok := seen[settings[component]]; ok && value != settings[name] {
				return false
			}
			seen[settings[component]] = settings[name]
		}
		return true
	})
}

func newSweptOption(name string, models []map[string]any, whole backtest.Span) SweptOption {
	option, having := SweptOption{Name: name, Values: make([]any, len(models))}, map[any][]int{}
	for _, i := range whole.Order {
		value := models[i][name]
		option.Values[i], having[value] = value, append(having[value], i)
	}
	best := whole.Order[0]
	for _, value := range slices.SortedFunc(maps.Keys(having), compareValues) {
		option.Levels = append(option.Levels, Level{value, having[value], whole.Gap(having[value][0], best, best)})
	}
	return option
}

// compareValues puts nil before numbers, and numbers before texts. Shorter texts come first, which suits seeds.
func compareValues(a, b any) int {
	kind := func(value any) (kind int, number float64, text string) {
		switch v := value.(type) {
		case float64:
			return 1, v, ""
		case string:
			return 2, float64(len(v)), v
		default:
			return 0, 0, ""
		}
	}
	kindA, numberA, textA := kind(a)
	kindB, numberB, textB := kind(b)
	return cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(numberA, numberB), cmp.Compare(textA, textB))
}
