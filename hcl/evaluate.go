package hcl

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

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
