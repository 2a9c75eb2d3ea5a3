package hcl

import (
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

const mostModels = 1000

// instance is one element of a for_each.
type instance struct {
	key   string
	value cty.Value
}

// models decodes a model block: one model, or one for each element of its for_each.
func (d *decoder) models(b *block) {
	var instances []instance
	if !b.readSetting(optional("for_each", &instances, d.instances)) {
		d.model(b, core.Model{Name: b.label})
	}
	for _, each := range instances {
		expanded := *b
		expanded.scope = b.scope.NewChild()
		expanded.scope.Variables = maps.Clone(b.scope.Variables)
		expanded.scope.Variables["each"] = cty.ObjectVal(map[string]cty.Value{
			"key": cty.StringVal(each.key), "value": each.value,
		})
		d.model(&expanded, core.Model{Name: b.label + "[" + each.key + "]", Sweep: b.label})
	}
}

// instances keys a map's elements by their own keys, and a list's or a set's by their values.
func (d *decoder) instances(value cty.Value) ([]instance, error) {
	if !isSequence(value) && !isMapping(value) {
		return nil, mismatch("a list, a set or a map", value)
	}
	if total := len(d.Study.Models) + value.LengthInt(); total > mostModels {
		return nil, fmt.Errorf("brings the study to %d models, and the most is %d", total, mostModels)
	}
	var instances []instance
	for key, element := range value.Elements() {
		if isSequence(value) {
			key = element
		}
		each := instance{key: spellValue(key), value: element}
		if strings.ContainsFunc(each.key, unicode.IsControl) {
			return nil, errControl
		}
		instances = append(instances, each)
	}
	return instances, nil
}

func (d *decoder) model(b *block, model core.Model) {
	b.readSetting(optional("name", &model.Name, identifier))
	d.declare("model", model.Name, b.header)
	b.path = []string{"model", model.Name}
	b.read(
		[]setting{
			{name: "for_each"},
			{name: "name"},
			optional("half_life", &model.Memory.HalfLife, positive),
			optional("window", &model.Memory.Window, whole(1)),
			optional("exposures", &model.Exposures, listOf(identifier)),
			optional("seed", &model.Seed, seed),
		},
		blockType{name: "estimator", labelled: true, required: true, decode: func(b *block) { model.Estimator = choice(b) }},
		blockType{name: "selector", labelled: true, decode: func(b *block) { model.Selector = new(choice(b)) }},
	)
	if err := model.Memory.Check(); err != nil {
		d.problems = append(d.problems, d.diagnose(risk.Blame(err, b.path...))...)
	}
	d.Study.Models = append(d.Study.Models, model)
}

// choice decodes an estimator or a selector. Any attribute is an option: only the component knows which it takes.
func choice(b *block) session.Choice {
	options := risk.Options{}
	var settings []setting
	for _, name := range b.attributeNames() {
		settings = append(settings, setting{name: name, store: func(value cty.Value) (err error) {
			options[name], err = option(value)
			return err
		}})
	}
	b.read(settings)
	return session.Choice{Name: b.label, Options: options}
}
