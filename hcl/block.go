package hcl

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/internal/near"
)

// block is one block of the study, or the study itself, as it is being decoded.
type block struct {
	*decoder
	body   *hclsyntax.Body
	scope  *hcl.EvalContext
	label  string
	title  string    // what messages call it
	header hcl.Range // its type and label
	path   []string  // as in a risk.SettingError
}

// blockType describes the blocks of one type that another may hold.
type blockType struct {
	name                        string
	labelled, repeats, required bool
	decode                      func(*block)
}

// setting describes an attribute.
type setting struct {
	name     string
	required bool
	store    func(cty.Value) error // nil if the attribute is read some other way
}

// optional is an attribute that parse converts into dst. If it is absent or null, dst is left as it is.
func optional[T any](name string, dst *T, parse func(cty.Value) (T, error)) setting {
	return setting{name: name, store: func(value cty.Value) error {
		parsed, err := parse(value)
		if err == nil {
			*dst = parsed
		}
		return err
	}}
}

func required[T any](name string, dst *T, parse func(cty.Value) (T, error)) setting {
	s := optional(name, dst, parse)
	s.required = true
	return s
}

// read decodes the given settings and inner blocks, and refuses anything else.
func (b *block) read(settings []setting, types ...blockType) {
	b.places[placeOf(b.path...)] = b.header
	unknown := b.refuseUnknown(settings, types)
	for _, s := range settings {
		// A misspelt attribute is one problem, not also a missing one.
		if given := b.readSetting(s); !given && s.required && !unknown {
			b.report(b.header, "Missing "+s.name, "There must be a value for %s in %s.", s.name, b.title)
		}
	}
	b.readBlocks(types)
}

// readSetting stores an attribute, and reports whether it was given, be it valid or not.
func (b *block) readSetting(s setting) (given bool) {
	attribute, written := b.body.Attributes[s.name]
	if !written || s.store == nil {
		return written
	}
	b.places[placeOf(append(slices.Clip(b.path), s.name)...)] = attribute.SrcRange
	value := b.evaluate(attribute.Expr)
	if value.IsNull() {
		return false
	}
	if !value.IsWhollyKnown() {
		return true // what made it unknown has been reported
	}
	if err := s.store(value); err != nil {
		invalid := problem(&attribute.SrcRange, "Invalid "+s.name, sentence(s.name, err))
		invalid.Expression, invalid.EvalContext = attribute.Expr, b.scope // so that the variables' values are shown
		b.problems = append(b.problems, invalid)
	}
	return true
}

// readBlocks decodes the inner blocks of the given types, in file order.
func (b *block) readBlocks(types []blockType) {
	firstLine := map[string]int{}
	for _, syntax := range b.body.Blocks {
		at := slices.IndexFunc(types, func(t blockType) bool { return t.name == syntax.Type })
		if at < 0 {
			continue
		}
		if line, seen := firstLine[syntax.Type]; seen && !types[at].repeats {
			b.report(syntax.DefRange(), "Duplicate "+syntax.Type+" block",
				"There may be only one in %s, and the first is on line %d.", b.title, line)
			continue
		}
		firstLine[syntax.Type] = syntax.TypeRange.Start.Line
		if b.checkLabels(syntax, types[at]) {
			types[at].decode(b.inner(syntax, types[at]))
		}
	}
	for _, t := range types {
		if _, seen := firstLine[t.name]; t.required && !seen {
			b.report(b.header, "Missing "+t.name+" block", "There must be one in %s, as in: %s", b.title, t.example())
		}
	}
}

func (b *block) inner(syntax *hclsyntax.Block, t blockType) *block {
	inner := &block{
		decoder: b.decoder, body: syntax.Body, scope: b.scope, header: syntax.DefRange(),
		label: strings.Join(syntax.Labels, ""),
		title: "the " + t.name + " block",
		path:  append(slices.Clip(b.path), t.name),
	}
	if t.repeats && t.labelled {
		inner.path = append(inner.path, inner.label)
	}
	return inner
}

func (b *block) checkLabels(syntax *hclsyntax.Block, t blockType) bool {
	if len(syntax.Labels) > 1 || (len(syntax.Labels) == 1) != t.labelled {
		b.report(syntax.DefRange(), "Wrong number of labels", "Write: %s", t.example())
		return false
	}
	if t.labelled {
		if _, err := identifier(cty.StringVal(syntax.Labels[0])); err != nil {
			b.report(syntax.LabelRanges[0], "Invalid label", "A label %v.", err)
			return false
		}
	}
	return true
}

func (t blockType) example() string {
	if t.labelled {
		return t.name + ` "NAME" { ... }`
	}
	return t.name + " { ... }"
}

// refuseUnknown reports the attributes and blocks that are not described, and whether there were any.
func (b *block) refuseUnknown(settings []setting, types []blockType) bool {
	if b.onSchema != nil {
		b.onSchema(b, settings, types)
	}
	var attributes, blocks []string
	for _, s := range settings {
		attributes = append(attributes, s.name)
	}
	for _, t := range types {
		blocks = append(blocks, t.name)
	}
	known, before := slices.Concat(attributes, blocks), len(b.problems)
	for _, name := range b.attributeNames() {
		where := b.body.Attributes[name].NameRange
		if at := slices.Index(blocks, name); at >= 0 {
			b.report(where, "Unexpected attribute", "This is a block. Write: %s", types[at].example())
		} else if !slices.Contains(attributes, name) {
			b.report(where, "Unknown attribute", "There is no %q in %s; %s", name, b.title, near.Hint(name, known))
		}
	}
	for _, syntax := range b.body.Blocks {
		name, where := syntax.Type, syntax.TypeRange
		if slices.Contains(attributes, name) {
			b.report(where, "Unexpected block", "In %s this is an attribute. Write: %s = ...", b.title, name)
		} else if !slices.Contains(blocks, name) {
			b.report(where, "Unknown block", "There is no %q block in %s; %s", name, b.title, near.Hint(name, known))
		}
	}
	return len(b.problems) > before
}

func (b *block) attributeNames() []string { return slices.Sorted(maps.Keys(b.body.Attributes)) }
