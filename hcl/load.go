// Package hcl reads study files into the plain values of package core, and shows errors where they were written.
package hcl

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core"
)

// File is a study file that has been read.
type File struct {
	Study   core.Study
	Plugins []Plugin

	name    string
	sources map[string]*hcl.File // for snippets, by file name
	places  map[place]hcl.Range  // of every block and attribute that was written
}

// place is the path of a risk.SettingError, as a map key.
type place string

func placeOf(path ...string) place { return place(strings.Join(path, "\x00")) }

// Load reads the study file at path. vars gives values to its variables, as they were typed on a command line.
// Problems in the file or in vars come back together, as an *Error.
//
// Load opens no data file and knows no estimator's options. Pass the errors of those later checks to [File.Explain].
func Load(path string, vars map[string]string) (*File, error) {
	source, err := readSource(path)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path)) // so that ".." leads where it does in a shell
	if err != nil {
		return nil, err
	}
	absoluteFolder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	file := &File{name: path, sources: map[string]*hcl.File{path: {Bytes: source}}, places: map[place]hcl.Range{}}
	d := &decoder{File: file, folder: folder, absoluteFolder: absoluteFolder, declared: map[place]hcl.Range{}}
	if body := d.parse(source); body != nil {
		d.study(body, vars)
	}
	if d.problems.HasErrors() {
		return nil, file.newError(d.problems)
	}
	return file, nil
}

// decoder fills in a File. It carries on after a problem, so that one run shows them all.
type decoder struct {
	*File
	folder, absoluteFolder string

	declared map[place]hcl.Range // the names in use, by what they name
	problems hcl.Diagnostics
	unquoted hcl.Diagnostics // those among the problems whose expressions must not be evaluated

	onSchema func(*block, []setting, []blockType) // if set, is told what each block may hold
}

func (d *decoder) study(body *hclsyntax.Body, vars map[string]string) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	root := &block{decoder: d, body: body, scope: scope, title: "a study", header: body.MissingItemRange()}

	// Variables and locals are settled first, wherever they stand, because any other block may refer to them.
	variables, locals := newVariables(vars), newLocals()
	definitions := []blockType{
		{name: "variable", labelled: true, repeats: true, decode: variables.declare},
		{name: "locals", repeats: true, decode: locals.declare},
	}
	contents := []blockType{
		{name: "returns", required: true, decode: d.returns},
		{name: "exposures", labelled: true, repeats: true, decode: d.exposures},
		{name: "industries", labelled: true, repeats: true, decode: d.industries},
		{name: "series", labelled: true, repeats: true, decode: d.series},
		{name: "field", labelled: true, repeats: true, decode: d.field},
		{name: "statements", labelled: true, repeats: true, decode: d.statements},
		{name: "characteristics", labelled: true, repeats: true, decode: d.characteristics},
		{name: "status", decode: d.flags(&d.Study.Data.Status)},
		{name: "universe", decode: d.flags(&d.Study.Data.Universe)},
		{name: "model", labelled: true, repeats: true, decode: d.models},
		{name: "backtest", decode: d.backtest},
		{name: "optimize", labelled: true, repeats: true, decode: d.optimize},
		{name: "track", labelled: true, repeats: true, decode: d.track},
		{name: "factor_test", labelled: true, repeats: true, decode: d.factorTest},
		{name: "predict", labelled: true, repeats: true, decode: d.predict},
		{name: "crowding", labelled: true, repeats: true, decode: d.crowding},
		{name: "plugin", labelled: true, repeats: true, decode: d.plugin},
	}
	defaultModel := optional("default_model", &d.Study.DefaultModel, d.modelName)
	root.refuseUnknown([]setting{defaultModel}, slices.Concat(definitions, contents))
	root.readBlocks(definitions)
	variables.publish(root)
	locals.publish(root)
	root.readBlocks(contents)
	root.readSetting(defaultModel)
}

// modelName is the name of one of the models that have been read.
func (d *decoder) modelName(value cty.Value) (string, error) {
	var names []string
	for _, m := range d.Study.Models {
		names = append(names, m.Name)
	}
	return oneOf(names...)(value)
}

// declare claims a name among those of its kind, and reports whether it was free.
func (d *decoder) declare(kind, name string, where hcl.Range) bool {
	first, taken := d.declared[placeOf(kind, name)]
	if taken {
		d.report(where, "Duplicate "+kind, "The name %q is already used on line %d.", name, first.Start.Line)
	} else {
		d.declared[placeOf(kind, name)] = where
	}
	return !taken
}

func (d *decoder) report(where hcl.Range, summary, format string, args ...any) {
	d.problems = append(d.problems, problem(&where, summary, fmt.Sprintf(format, args...)))
}
