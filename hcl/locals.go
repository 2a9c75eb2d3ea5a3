package hcl

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// locals are named expressions. They may refer to one another in any order.
type locals struct {
	names   []string
	pending map[string]*hclsyntax.Attribute
	values  map[string]cty.Value // unknown until evaluated
}

func newLocals() *locals {
	return &locals{pending: map[string]*hclsyntax.Attribute{}, values: map[string]cty.Value{}}
}

func (l *locals) declare(b *block) {
	var settings []setting
	for _, name := range b.attributeNames() {
		settings = append(settings, setting{name: name})
		if attribute := b.body.Attributes[name]; b.declare("local", name, attribute.NameRange) {
			l.names = append(l.names, name)
			l.pending[name], l.values[name] = attribute, cty.DynamicVal
		}
	}
	b.read(settings)
}

// publish evaluates the locals and puts them in scope.
func (l *locals) publish(root *block) {
	for _, name := range l.names {
		l.resolve(root, name, nil)
	}
	root.scope.Variables["local"] = cty.ObjectVal(l.values)
}

// resolve evaluates a local after those that it refers to. waiting are the locals that led to it.
func (l *locals) resolve(root *block, name string, waiting []string) {
	attribute, pending := l.pending[name]
	if !pending {
		return
	}
	if at := slices.Index(waiting, name); at >= 0 {
		circle := strings.Join(waiting[at:], ", which needs ")
		root.report(attribute.SrcRange, "Circular locals", "There is no value for %s, which needs %s.", circle, name)
		return
	}
	for _, reference := range attribute.Expr.Variables() {
		if needed, named := memberOf(reference); named && reference.RootName() == "local" {
			l.resolve(root, needed, append(waiting, name))
		}
	}
	root.scope.Variables["local"] = cty.ObjectVal(l.values)
	l.values[name] = root.evaluate(attribute.Expr)
	delete(l.pending, name)
}
