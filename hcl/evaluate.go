package hcl

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"hyfa.dev/hyfa/internal/near"
)

// evaluate returns an expression's value. After a problem the value is unknown, and so is every value made from it,
// so that one mistake is reported once.
func (b *block) evaluate(expression hcl.Expression) cty.Value {
	for _, unquoted := range b.unquoted {
		if unquoted.Subject.Overlaps(expression.Range()) {
			return cty.DynamicVal
		}
	}
	for _, reference := range expression.Variables() {
		if !b.checkReference(reference) {
			return cty.DynamicVal
		}
	}
	value, problems := expression.Value(b.scope)
	b.problems = append(b.problems, problems...)
	if problems.HasErrors() {
		return cty.DynamicVal
	}
	if !value.IsWhollyKnown() && !b.problems.HasErrors() {
		b.report(expression.Range(), "Invalid expression", "It has no definite value.")
	}
	return value
}

// checkReference explains a name that is not in scope, in a study's terms, and reports whether it is.
func (b *block) checkReference(reference hcl.Traversal) bool {
	root, where := reference.RootName(), reference.SourceRange()
	namespace, found := b.scope.Variables[root]
	switch {
	case found:
		member, named := memberOf(reference)
		if !named || namespace.Type().HasAttribute(member) {
			return true
		}
		members := slices.Sorted(maps.Keys(namespace.Type().AttributeTypes()))
		b.report(where, "Unknown name", "There is no %s.%s; %s", root, member, near.Hint(member, members))
	case root == "each":
		b.report(where, "Unknown name", "each exists only in a model that has for_each.")
	case root == "var" || root == "local":
		b.report(where, "Unknown name", "A variable cannot refer to other values. Use a local.")
	default:
		b.report(where, "Unknown name", "Write text in quotes, as in %q, or a variable as var.%s.", root, root)
	}
	return false
}

// memberOf returns the x of a reference such as local.x or local["x"].
func memberOf(reference hcl.Traversal) (string, bool) {
	if len(reference) < 2 {
		return "", false
	}
	if index, ok := reference[1].(hcl.TraverseIndex); ok && index.Key.Type() == cty.String {
		return index.Key.AsString(), true
	}
	attribute, ok := reference[1].(hcl.TraverseAttr)
	return attribute.Name, ok
}

// functions are all pure, so that a study means the same on every run.
var functions = map[string]function.Function{
	"abs":        stdlib.AbsoluteFunc,
	"ceil":       stdlib.CeilFunc,
	"coalesce":   stdlib.CoalesceFunc,
	"concat":     stdlib.ConcatFunc,
	"contains":   stdlib.ContainsFunc,
	"distinct":   stdlib.DistinctFunc,
	"flatten":    stdlib.FlattenFunc,
	"floor":      stdlib.FloorFunc,
	"format":     stdlib.FormatFunc,
	"formatlist": stdlib.FormatListFunc,
	"join":       stdlib.JoinFunc,
	"keys":       stdlib.KeysFunc,
	"length":     stdlib.LengthFunc,
	"log":        stdlib.LogFunc,
	"lookup":     stdlib.LookupFunc,
	"lower":      stdlib.LowerFunc,
	"max":        stdlib.MaxFunc,
	"merge":      stdlib.MergeFunc,
	"min":        stdlib.MinFunc,
	"pow":        stdlib.PowFunc,
	"range":      stdlib.RangeFunc,
	"replace":    stdlib.ReplaceFunc,
	"reverse":    stdlib.ReverseListFunc,
	"setproduct": boundedSetProduct,
	"slice":      stdlib.SliceFunc,
	"sort":       stdlib.SortFunc,
	"split":      stdlib.SplitFunc,
	"tolist":     stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tonumber":   stdlib.MakeToFunc(cty.Number),
	"toset":      stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":   stdlib.MakeToFunc(cty.String),
	"upper":      stdlib.UpperFunc,
	"values":     stdlib.ValuesFunc,
	"zipmap":     stdlib.ZipmapFunc,
}

const mostCombinations = 10_000

// boundedSetProduct refuses a product that is too large before it is built: three ranges could fill the memory.
var boundedSetProduct = function.New(&function.Spec{
	VarParam: stdlib.SetProductFunc.VarParam(),
	Type:     stdlib.SetProductFunc.ReturnTypeForValues,
	Impl: func(sets []cty.Value, _ cty.Type) (cty.Value, error) {
		combinations := 1
		for _, set := range sets {
			if !set.IsKnown() {
				continue
			}
			if combinations *= set.LengthInt(); combinations > mostCombinations {
				return cty.NilVal, fmt.Errorf("there are more than %d combinations", mostCombinations)
			}
		}
		return stdlib.SetProductFunc.Call(sets)
	},
})
