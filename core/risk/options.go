package risk

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"hyfa.dev/hyfa/internal/near"
)

// Options are the values of a component's options, by name: bool, string, int, float64, or a list of strings
// ([]string or []any). A whole float64 serves as an int, and an int as a float64.
type Options map[string]any

// OptionType is the type of an option's value.
type OptionType string

// The types of option.
const (
	Bool    OptionType = "bool"
	Int     OptionType = "int"
	Float   OptionType = "float"
	String  OptionType = "string"
	Strings OptionType = "strings"
)

// Option describes one option.
type Option struct {
	Name     string
	Type     OptionType
	Default  any      // nil if leaving it out has a meaning of its own
	Min, Max *float64 // inclusive
	Choices  []string // for text; empty allows any
	Reads    Input    // for text: the kind of data that it names, which the host then sends
	Help     string
}

// Resolve checks options against the description, and returns them as exactly bool, int, float64, string or
// []string, with the defaults filled in. Each problem is a [SettingError].
func (d Description) Resolve(options Options) (Options, error) {
	resolved := Options{}
	var names []string
	var problems []error
	for _, option := range d.Options {
		names = append(names, option.Name)
		value := options[option.Name]
		if value == nil {
			value = option.Default
		}
		if value == nil {
			continue
		}
		value, err := option.check(value)
		resolved[option.Name] = value
		problems = append(problems, Blame(err, option.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(names, name) {
			problems = append(problems, OptionErrorf(name, "%s has no option %q; %s", d.Name, name, near.Hint(name, names)))
		}
	}
	return resolved, errors.Join(problems...)
}

func (o Option) check(value any) (any, error) {
	switch o.Type {
	case Bool:
		if _, ok := value.(bool); !ok {
			return nil, fmt.Errorf("must be true or false, not %#v", value)
		}
		return value, nil
	case Int, Float:
		return o.checkNumber(value)
	case String:
		return o.checkText(value)
	case Strings:
		return o.checkTexts(value)
	default:
		return nil, fmt.Errorf("has the unknown type %q", o.Type)
	}
}

func (o Option) checkNumber(value any) (any, error) {
	number, ok := value.(float64)
	if whole, isInt := value.(int); isInt {
		number, ok = float64(whole), true
	}
	switch {
	case !ok || math.IsNaN(number) || math.IsInf(number, 0):
		return nil, fmt.Errorf("must be a number, not %#v", value)
	case o.Min != nil && number < *o.Min:
		return nil, fmt.Errorf("must be at least %v, not %v", *o.Min, value)
	case o.Max != nil && number > *o.Max:
		return nil, fmt.Errorf("must be at most %v, not %v", *o.Max, value)
	case o.Type == Float:
		return number, nil
	case number != math.Trunc(number) || math.Abs(number) >= 1<<53:
		return nil, fmt.Errorf("must be a whole number below 2^53, not %v", value)
	default:
		return int(number), nil
	}
}

func (o Option) checkText(value any) (string, error) {
	text, ok := value.(string)
	if !ok {
		return "", fmt.Errorf("must be text in quotes, not %v", value)
	}
	if len(o.Choices) > 0 && !slices.Contains(o.Choices, text) {
		return "", fmt.Errorf("cannot be %q; %s", text, near.Hint(text, o.Choices))
	}
	return text, nil
}

func (o Option) checkTexts(value any) ([]string, error) {
	items, ok := value.([]any)
	if texts, isTexts := value.([]string); isTexts {
		ok = true
		for _, text := range texts {
			items = append(items, text)
		}
	}
	if !ok {
		return nil, fmt.Errorf("must be a list of text, not %#v", value)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = o.checkText(item); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
