package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/near"
	"hyfa.dev/hyfa/plugins/conformance"
)

// checkTarget is a component, with the checks and the options that the flags give it.
type checkTarget struct {
	risk.Description
	checks  []conformance.Check
	options risk.Options
	typed   []string // the same options, as name=value
}

// targets refuses flags that would have no effect, lest a slip pass for a success.
func (c *pluginCheck) targets() ([]checkTarget, error) {
	components := c.host.Components()
	if c.component != "" {
		if _, err := session.Find(components, c.component); err != nil {
			return nil, fmt.Errorf("--component: %w", err)
		}
		components = slices.DeleteFunc(slices.Clone(components), func(d risk.Description) bool {
			return d.Name != c.component
		})
	}
	texts, err := pairs("--option", "name=value", c.options)
	if err != nil {
		return nil, err
	}
	var targets []checkTarget
	var known []string
	for _, d := range components {
		t := checkTarget{Description: d, options: risk.Options{}}
		for _, option := range d.Options {
			known = append(known, option.Name)
			if text, given := texts[option.Name]; given {
				t.options[option.Name], t.typed = optionValue(option.Type, text), append(t.typed, option.Name+"="+text)
			}
		}
		if _, err := d.Resolve(t.options); err != nil {
			return nil, fmt.Errorf("--option, for %s: %w", d.Name, err)
		}
		if t.checks = slices.DeleteFunc(conformance.For(d.Kind), c.leavesOut); len(t.checks) > 0 {
			targets = append(targets, t)
		}
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--option: there is no option %q; %s", name, near.Hint(name, known))
		}
	}
	if targets == nil {
		return nil, errors.New("--only and --skip leave no check to run")
	}
	return targets, nil
}

func (c *pluginCheck) leavesOut(check conformance.Check) bool {
	return slices.Contains(c.skip, check.Name) || len(c.only) > 0 && !slices.Contains(c.only, check.Name)
}

// optionValue leaves text that is not of the option's type as it is, for Resolve to explain.
func optionValue(of risk.OptionType, text string) any {
	switch of {
	case risk.Bool:
		if value, err := strconv.ParseBool(text); err == nil {
			return value
		}
	case risk.Int, risk.Float:
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
	case risk.Strings:
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	}
	return text
}
