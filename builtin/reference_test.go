package builtin_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/manual"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestTheReferenceHasEveryComponentAndOption(t *testing.T) {
	reference, names := manual.ReadReference(t, ".."), map[string][]string{}
	for _, component := range builtin.Components() {
		d, err := risk.Describe(component)
		rt.Check(t, err)
		section := string(d.Kind) + "s"
		names[section] = append(names[section], d.Name)
		t.Run(section+"/"+d.Name, func(t *testing.T) { compareOptions(t, reference.Options(section, d.Name), d.Options) })
	}
	for section, want := range names {
		var listed []string
		for _, row := range reference.Rows(section, "Estimator", "Selector", "Predictor") {
			listed = append(listed, manual.Code(row[0])...)
		}
		rt.Equal(t, "the "+section, slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(want)))
		for _, row := range reference.Rows(section, "Option") {
			for _, name := range manual.Code(row[1]) {
				if !slices.Contains(want, name) {
					t.Errorf("docs/study.md gives %s to %s, which is not among the %s", row[0], name, section)
				}
			}
		}
	}
}

func compareOptions(t *testing.T, documented []manual.Setting, options []risk.Option) {
	for _, option := range options {
		at := slices.IndexFunc(documented, func(s manual.Setting) bool { return s.Name == option.Name })
		if at < 0 {
			t.Errorf("docs/study.md lacks the option %s", option.Name)
			continue
		}
		rt.Equal(t, "the default of "+option.Name, spell(t, documented[at].Default), spellDefault(option.Default))
		for _, choice := range option.Choices {
			if !strings.Contains(documented[at].Row, strconv.Quote(choice)) {
				t.Errorf("docs/study.md does not say that %s may be %q", option.Name, choice)
			}
		}
		documented = slices.Delete(documented, at, at+1)
	}
	for _, s := range documented {
		t.Errorf("docs/study.md repeats the option %s, or the code lacks it", s.Name)
	}
}

// spell gives a literal of the reference the spelling of spellDefault, so that 3e-6 equals 0.000003.
func spell(t *testing.T, literal string) string {
	var value any
	if literal != "" {
		rt.Check(t, json.Unmarshal([]byte(literal), &value))
	}
	return spellDefault(value)
}

// spellDefault is empty for an option that is unset by default, which the reference describes in words.
func spellDefault(value any) string {
	if list, isList := value.([]string); value == nil || isList && len(list) == 0 {
		return ""
	}
	return fmt.Sprint(value)
}
