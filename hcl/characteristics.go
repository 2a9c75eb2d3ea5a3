package hcl

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/signals"
)

func (d *decoder) characteristics(b *block) {
	d.declare(exposureBlocks, b.label, b.header)
	block := signals.Block{Name: b.label, Library: Library(), Every: signals.EveryMonth}
	every := oneOf(signals.EveryPeriod, signals.EveryWeek, signals.EveryMonth, signals.EveryQuarter, signals.EveryYear)
	b.read([]setting{
		optional("library", &block.Chosen, listOf(identifier)),
		optional("every", &block.Every, every),
		optional("standardize", &block.Standardize, standardize),
		optional("market", &block.Market, boolean),
	},
		blockType{name: "formulas", decode: formulasInto(&block.Formulas)},
		blockType{name: "inputs", decode: formulasInto(&block.Inputs)},
	)
	d.Study.Characteristics = append(d.Study.Characteristics, block)
}

func (d *decoder) statements(b *block) {
	statements := data.Statements{Name: b.label}
	d.declare("statements block", b.label, b.header)
	b.read(append(d.fileSettings(&statements.Source),
		optional("period_column", &statements.PeriodColumn, identifier),
		optional("announced_column", &statements.AnnouncedColumn, identifier),
		optional("lag", &statements.Lag, whole(0)),
		optional("safe_lag", &statements.SafeLag, daysByQuarter),
		optional("flows", &statements.Flows, oneOf(data.YearToDate, data.SingleQuarter, data.TrailingYear)),
		optional("year_end", &statements.YearEnd, whole(1)),
	))
	d.Study.Data.Statements = append(d.Study.Data.Statements, statements)
}

// daysByQuarter reads one number for all fiscal quarters, or one for each.
func daysByQuarter(value cty.Value) ([4]int, error) {
	if !isSequence(value) {
		n, err := whole(1)(value)
		return [4]int{n, n, n, n}, err
	}
	days, err := listOf(whole(1))(value)
	if err != nil || len(days) != 4 {
		return [4]int{}, cmp.Or(err, errors.New("must be a number of days, or a list with one for each of the 4 quarters"))
	}
	return [4]int(days), nil
}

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
