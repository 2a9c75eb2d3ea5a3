package hcl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hyfa.dev/hyfa/internal/near"
)

// variables are the values that a command line may set.
type variables struct {
	given  map[string]string
	values map[string]cty.Value
}

func newVariables(given map[string]string) *variables {
	return &variables{given: given, values: map[string]cty.Value{}}
}

func (v *variables) declare(b *block) {
	if !b.declare("variable", b.label, b.header) {
		return
	}
	before := len(b.problems)
	declared := cty.DynamicPseudoType
	if attribute, written := b.body.Attributes["type"]; written {
		var problems hcl.Diagnostics
		declared, problems = typeexpr.TypeConstraint(attribute.Expr)
		b.problems = append(b.problems, problems...)
	}
	value := cty.NullVal(declared)
	b.read([]setting{
		{name: "type"},
		optional("default", &value, func(value cty.Value) (cty.Value, error) { return conform(value, declared) }),
		optional("description", new(string), text),
	})

	_, hasDefault := b.body.Attributes["default"]
	if typed, given := v.given[b.label]; given {
		value = b.override(typed, declared, value)
	} else if !hasDefault {
		b.report(b.header, "Unset variable", "Give it a default, or pass --var %s=VALUE.", b.label)
	}
	if len(b.problems) > before {
		value = cty.DynamicVal
	}
	v.values[b.label] = value
}

// publish puts the variables in scope, and refuses values for those that were never declared.
func (v *variables) publish(root *block) {
	for _, name := range slices.Sorted(maps.Keys(v.given)) {
		if _, declared := v.values[name]; !declared {
			hint := near.Hint(name, slices.Sorted(maps.Keys(v.values)))
			root.problems = append(root.problems, problem(nil, "Unknown variable",
				fmt.Sprintf("--var sets %q, but %s declares no such variable; %s", name, root.name, hint)))
		}
	}
	root.scope.Variables["var"] = cty.ObjectVal(v.values)
}

// override returns the value of what was typed after --var. fallback is the default, or a null of the declared type.
func (b *block) override(typed string, declared cty.Type, fallback cty.Value) cty.Value {
	if t := fallback.Type(); t == cty.String || t == cty.DynamicPseudoType {
		return cty.StringVal(typed)
	}
	value, err := parseLike(typed, fallback.Type())
	if err == nil {
		value, err = conform(value, declared)
	}
	if err != nil {
		b.report(b.header, "Invalid --var", "%s=%s %v.", b.label, typed, err)
	}
	return value
}

// parseLike parses a value of the same kind as a type. A list need not have the length of its default.
func parseLike(typed string, like cty.Type) (cty.Value, error) {
	want, fits := "a list in square brackets", isSequence
	switch {
	case like.IsPrimitiveType():
		want, fits = "a "+like.FriendlyName(), func(value cty.Value) bool { return is(value, like) }
	case like.IsObjectType() || like.IsMapType():
		want, fits = "a map in braces", isMapping
	}
	value, problems := parseValue(typed)
	if problems.HasErrors() {
		return cty.NilVal, fmt.Errorf("must be %s. %s", want, strings.TrimSuffix(problems[0].Detail, "."))
	}
	if !value.IsWhollyKnown() {
		return cty.NilVal, errors.New("has no definite value")
	}
	if !fits(value) {
		return cty.NilVal, mismatch(want, value)
	}
	return value, nil
}

func conform(value cty.Value, declared cty.Type) (cty.Value, error) {
	if declared == cty.String && is(value, cty.Number) {
		return cty.NilVal, mismatch("text in quotes", value)
	}
	converted, err := convert.Convert(value, declared)
	if err != nil {
		return cty.NilVal, fmt.Errorf("must be of type %s: %w", typeexpr.TypeString(declared), err)
	}
	return converted, nil
}
