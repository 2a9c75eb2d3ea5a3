package hcl

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

// The functions here turn known values into Go's. Unlike HCL's own conversions, they never take a number for text.
// Their errors complete a sentence that starts with the attribute's name.

func text(value cty.Value) (string, error) {
	if !is(value, cty.String) {
		return "", mismatch("text in quotes", value)
	}
	return value.AsString(), nil
}

// identifier is text that names something.
func identifier(value cty.Value) (string, error) {
	name, err := text(value)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(name) == "":
		return "", errors.New("must not be empty")
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", errControl
	}
	return name, nil
}

var errControl = errors.New(`must not hold a control character, such as \n or \t`)

// fileName is a path as it was written.
func fileName(value cty.Value) (string, error) {
	name, err := identifier(value)
	if errors.Is(err, errControl) {
		return "", fmt.Errorf("%w: %s", err, backslashAdvice)
	}
	return name, err
}

func oneOf[T ~string](choices ...T) func(cty.Value) (T, error) {
	return func(value cty.Value) (T, error) {
		choice, err := text(value)
		if err != nil || slices.Contains(choices, T(choice)) {
			return T(choice), err
		}
		var known []string
		for _, c := range choices {
			known = append(known, string(c))
		}
		return "", fmt.Errorf("cannot be %q; %s", choice, near.Hint(choice, known))
	}
}

func date(value cty.Value) (time.Time, error) {
	if !is(value, cty.String) {
		return time.Time{}, mismatch(`a date in quotes, such as "2024-06-11"`, value)
	}
	parsed, err := data.ParseDate(value.AsString())
	if err != nil {
		return time.Time{}, fmt.Errorf("must be a date: %w", err)
	}
	return parsed, nil
}

func boolean(value cty.Value) (bool, error) {
	if !is(value, cty.Bool) {
		return false, mismatch("true or false", value)
	}
	return value.True(), nil
}

func number(value cty.Value) (float64, error) {
	if !is(value, cty.Number) {
		return 0, mismatch("a number", value)
	}
	x, _ := value.AsBigFloat().Float64()
	if math.IsInf(x, 0) {
		return 0, errors.New("must be finite")
	}
	return x, nil
}

func positive(value cty.Value) (float64, error) {
	x, err := number(value)
	if err == nil && x <= 0 {
		return 0, mismatch("above 0", value)
	}
	return x, err
}

// whole returns a parser of whole numbers no smaller than least.
func whole(least int) func(cty.Value) (int, error) {
	return func(value cty.Value) (int, error) {
		x, err := number(value)
		switch {
		case err != nil:
			return 0, err
		case x != math.Trunc(x) || x < float64(least):
			return 0, mismatch(fmt.Sprintf("a whole number, %d or more", least), value)
		case x > math.MaxInt32:
			return 0, mismatch(fmt.Sprintf("at most %d", math.MaxInt32), value)
		}
		return int(x), nil
	}
}

func seed(value cty.Value) (uint64, error) {
	if is(value, cty.Number) && value.AsBigFloat().IsInt() {
		if n, accuracy := value.AsBigFloat().Uint64(); accuracy == big.Exact {
			return n, nil
		}
	}
	return 0, mismatch("a whole number from 0 to 2^64 - 1", value)
}

// listOf returns a parser of lists. An empty list is not nil.
func listOf[T any](parse func(cty.Value) (T, error)) func(cty.Value) ([]T, error) {
	return func(value cty.Value) ([]T, error) {
		if !isSequence(value) {
			return nil, mismatch("a list in square brackets", value)
		}
		list := make([]T, value.LengthInt())
		for i, element := range value.AsValueSlice() {
			var err error
			if list[i], err = parse(element); err != nil {
				return nil, fmt.Errorf("item %d %w", i+1, err)
			}
		}
		return list, nil
	}
}

// pointerTo returns a parser for a setting whose absence differs from its zero.
func pointerTo[T any](parse func(cty.Value) (T, error)) func(cty.Value) (*T, error) {
	return func(value cty.Value) (*T, error) {
		parsed, err := parse(value)
		return &parsed, err
	}
}

// option converts a value for risk.Options, leaving its meaning to the component's schema.
func option(value cty.Value) (any, error) {
	switch {
	case is(value, cty.Bool):
		return boolean(value)
	case is(value, cty.String):
		return text(value)
	case is(value, cty.Number):
		if exact := value.AsBigFloat(); exact.IsInt() {
			if n, accuracy := exact.Int64(); accuracy == big.Exact && int64(int(n)) == n {
				return int(n), nil
			}
		}
		return number(value)
	case isSequence(value):
		return listOf(option)(value)
	default:
		return nil, mismatch("true, false, a number, text or a list", value)
	}
}

func is(value cty.Value, t cty.Type) bool { return !value.IsNull() && value.Type() == t }

func isSequence(value cty.Value) bool {
	t := value.Type()
	return !value.IsNull() && (t.IsTupleType() || t.IsListType() || t.IsSetType())
}

func isMapping(value cty.Value) bool {
	return !value.IsNull() && (value.Type().IsObjectType() || value.Type().IsMapType())
}

func mismatch(want string, got cty.Value) error {
	description := spellValue(got)
	switch {
	case is(got, cty.String):
		description = fmt.Sprintf("the text %q", got.AsString())
	case isSequence(got):
		description = "a list"
	case isMapping(got):
		description = "a map"
	}
	return fmt.Errorf("must be %s, not %s", want, description)
}

// spellValue writes a value compactly, for a name or a message: 10, short, 10,60 or k=10,memory=60.
func spellValue(value cty.Value) string {
	switch {
	case value.IsNull():
		return "null"
	case is(value, cty.String):
		return value.AsString()
	case is(value, cty.Bool):
		return fmt.Sprint(value.True())
	case is(value, cty.Number):
		return value.AsBigFloat().Text('g', 15)
	}
	var parts []string
	for key, element := range value.Elements() {
		part := spellValue(element)
		if isSequence(element) || isMapping(element) {
			part = "[" + part + "]"
		}
		if isMapping(value) {
			part = key.AsString() + "=" + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}
