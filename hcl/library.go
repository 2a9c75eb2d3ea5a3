package hcl

import (
	"embed"
	"io/fs"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"hyfa.dev/hyfa/core/signals"
)

//go:embed library/*.hcl
var libraryFiles embed.FS

// Library returns the characteristics that ship with hyfa, with their inputs. It must not be changed.
func Library() signals.Library { return library() }

var library = sync.OnceValue(func() (entries signals.Library) {
	file := &File{sources: map[string]*hcl.File{}, places: map[place]hcl.Range{}}
	entry := func(input bool) func(*block) {
		return func(b *block) {
			e := signals.Entry{Name: b.label, Input: input}
			b.declare("entry", b.label, b.header)
			b.read([]setting{
				required("about", &e.About, text), optional("group", &e.Group, identifier),
				optional("measure", &e.Measure, oneOf(signals.Balance, signals.Activity)),
				optional("headings", &e.Headings, listOf(identifier)), {name: "formula", required: !input},
			})
			if attribute, ok := b.body.Attributes["formula"]; ok {
				e.Formula = b.formula(b.label, attribute)
			}
			entries = append(entries, e)
		}
	}
	d := &decoder{File: file, declared: map[place]hcl.Range{}}
	names, _ := fs.Glob(libraryFiles, "library/*.hcl")
	for _, file.name = range names {
		source, _ := libraryFiles.ReadFile(file.name) // it is part of the program
		if body := d.parse(source); body != nil {
			(&block{decoder: d, body: body, scope: &hcl.EvalContext{}, title: "the library"}).read(nil,
				blockType{name: "characteristic", labelled: true, repeats: true, decode: entry(false)},
				blockType{name: "term", labelled: true, repeats: true, decode: entry(false)},
				blockType{name: "input", labelled: true, repeats: true, decode: entry(true)},
			)
		}
		if d.problems.HasErrors() {
			panic(file.newError(d.problems))
		}
	}
	return entries
})
