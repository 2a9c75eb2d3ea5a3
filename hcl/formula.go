package hcl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/signals"
)

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/",
	hclsyntax.OpModulo: "%", hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalOr: "||",
	hclsyntax.OpLogicalNot: signals.Not, hclsyntax.OpNegate: signals.Negate,
}

// formula compiles an attribute's expression, instead of evaluating it.
func (b *block) formula(name string, attribute *hclsyntax.Attribute) signals.Formula {
	where := attribute.Expr.Range()
	text := strings.Join(strings.Fields(string(where.SliceBytes(b.sources[where.Filename].Bytes))), " ")
	inner, ok := attribute.Expr.(*hclsyntax.ParenthesesExpr)
	if ok && inner.SrcRange.Start.Line < inner.SrcRange.End.Line {
		text = strings.TrimSpace(text[1 : len(text)-1]) // they only let it span lines
	}
	return signals.Formula{Name: name, Expr: b.tree(attribute.Expr), Text: text}
}

func (b *block) tree(expression hclsyntax.Expression) signals.Expr {
	switch e := expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return b.tree(e.Expression)
	case *hclsyntax.UnaryOpExpr:
		return b.operation(e, operators[e.Op], e.Val)
	case *hclsyntax.BinaryOpExpr:
		return b.operation(e, operators[e.Op], e.LHS, e.RHS)
	case *hclsyntax.ConditionalExpr:
		return b.operation(e, signals.Conditional, e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return b.operation(e, signals.List, e.Exprs...)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "column" {
			return b.column(e)
		}
		if !e.ExpandFinal {
			return b.operation(e, e.Name, e.Args...)
		}
	case *hclsyntax.ScopeTraversalExpr:
		if _, isValue := b.scope.Variables[e.Traversal.RootName()]; !isValue {
			return b.reference(e.Traversal)
		}
	}
	return b.literal(expression)
}

func (b *block) operation(whole hclsyntax.Expression, op string, args ...hclsyntax.Expression) signals.Expr {
	tree := signals.Expr{Op: op}
	for _, arg := range args {
		tree.Args = append(tree.Args, b.tree(arg))
	}
	if err := tree.Check(); err != nil {
		b.report(whole.Range(), "Invalid formula", "%s", sentence("Here", err))
	}
	return tree
}

// reference reads a name such as revenue, income.revenue or french["Mkt-RF"].
func (b *block) reference(traversal hcl.Traversal) signals.Expr {
	member, named := memberOf(traversal)
	switch {
	case len(traversal) == 1:
		return signals.Expr{Name: traversal.RootName()}
	case len(traversal) > 2 || !named:
		b.report(traversal.SourceRange(), "Invalid formula", "Write NAME or BLOCK.COLUMN. For an earlier value, use lag.")
	}
	return signals.Expr{Name: traversal.RootName() + "." + member}
}

// column reads a name that is no identifier.
func (b *block) column(call *hclsyntax.FunctionCallExpr) signals.Expr {
	value := cty.NullVal(cty.String)
	if len(call.Args) == 1 {
		value = b.evaluate(call.Args[0])
	}
	if !value.IsWhollyKnown() {
		return signals.Expr{}
	}
	name, err := identifier(value)
	if err != nil {
		b.report(call.Range(), "Invalid formula", `Write one name in quotes, as in column("Total Assets").`)
	}
	return signals.Expr{Name: name}
}

// literal evaluates what a formula takes as a constant: a number, true, false or null, be it from a variable.
func (b *block) literal(expression hclsyntax.Expression) signals.Expr {
	const advice = `A formula holds names, numbers, operators and functions, without quotes. ` +
		`For a name with spaces or signs, write column("Total Assets").`
	if slices.ContainsFunc(expression.Variables(), func(name hcl.Traversal) bool {
		_, isValue := b.scope.Variables[name.RootName()]
		return !isValue
	}) {
		b.report(expression.Range(), "Invalid formula", advice)
		return signals.Expr{}
	}
	switch value := b.evaluate(expression); {
	case !value.IsWhollyKnown():
	case value.IsNull():
		return signals.Expr{Op: signals.Missing}
	case is(value, cty.Bool):
		return signals.Expr{Number: map[bool]float64{true: 1}[value.True()]}
	case is(value, cty.Number):
		x, err := number(value)
		if err != nil {
			b.report(expression.Range(), "Invalid formula", "%s", sentence("A number", err))
		}
		return signals.Expr{Number: x}
	default:
		b.report(expression.Range(), "Invalid formula", advice)
	}
	return signals.Expr{}
}

// formulasInto returns the decoder of a block whose attributes are all formulas. They keep the file's order.
func formulasInto(dst *[]signals.Formula) func(*block) {
	return func(b *block) {
		names, settings := b.attributeNames(), []setting{}
		slices.SortFunc(names, func(x, y string) int {
			return cmp.Compare(b.body.Attributes[x].SrcRange.Start.Byte, b.body.Attributes[y].SrcRange.Start.Byte)
		})
		for _, name := range names {
			attribute := b.body.Attributes[name]
			b.places[placeOf(append(slices.Clip(b.path), name)...)] = attribute.SrcRange
			*dst, settings = append(*dst, b.formula(name, attribute)), append(settings, setting{name: name})
		}
		b.read(settings)
	}
}
