// Package signals computes characteristics of assets from formulas over returns, fields, series and statements.
//
// Formulas are compiled to a graph in which equal subtrees are one node, and each node knows the periods on which it
// is needed. A worker takes one asset through the whole graph, a column at a time, so the intermediate results stay in
// its cache. Only the arguments and results of functions across assets are ever held for all assets.
//
// No function reads a later period than the one that it gives a value for, and later data change no bit of it.
package signals

import (
	"slices"

	"hyfa.dev/hyfa/core/data"
)

// Expr is a formula's tree. Without an Op it is a Name or, lacking that too, a Number.
type Expr struct {
	Op     string // a function's name, a binary operator such as "+" or "<=", or one of the constants below
	Args   []Expr
	Name   string
	Number float64
}

// The operations that are neither functions nor binary operators.
const (
	Negate      = "-x"
	Not         = "!"
	Conditional = "?:"
	List        = "[]"
	Missing     = "null"
)

// names returns the names that the expression reads.
func (e Expr) names() (names []string) {
	if e.Name != "" {
		return []string{e.Name}
	}
	for _, arg := range e.Args {
		names = append(names, arg.names()...)
	}
	return names
}

// Formula is a named expression.
type Formula struct {
	Name string
	Expr Expr
	Text string // as it was written
}

// Block is a set of characteristics, which becomes a block of exposures.
type Block struct {
	Name     string
	Chosen   []string  // from the Library: characteristics, groups, [All] or [Available]
	Formulas []Formula // further characteristics
	Inputs   []Formula // names for all of these to read, which are no exposures themselves
	Library  Library   // package hcl has the one that ships

	Every       Every // the default is EveryMonth
	Standardize data.Standardize
	Market      bool // add a column of ones, named market
}

// What [Block.Chosen] may hold beside names and groups.
const (
	All       = "all"
	Available = "available" // those that the data allow
)

// Library is a set of ready formulas.
type Library []Entry

// Entry is a characteristic of a library, an input that it expects of a study, or a term that its formulas share.
type Entry struct {
	Formula // an input's, if it has a Text, serves when the study lacks the input
	About   string
	Group   string // of a characteristic

	Input    bool
	Headings []string // what else an input may be called in the data, best first
	Measure  Measure  // of an input
}

// Measure says to which time an input belongs, where that changes how it is read.
type Measure string

// The measures.
const (
	Balance  Measure = "balance"  // it stands at a date, so it is never summed over quarters
	Activity Measure = "activity" // it is of its own period, so it is never carried into the next
)

// measureOf returns the measure of the input that goes by a heading.
func (l Library) measureOf(heading string) Measure {
	same := func(other string) bool { return data.SameHeading(heading, other) }
	for _, e := range l {
		if e.Measure != "" && (same(e.Name) || slices.ContainsFunc(e.Headings, same)) {
			return e.Measure
		}
	}
	return ""
}

func (l Library) find(name string) *Entry {
	if at := slices.IndexFunc(l, func(e Entry) bool { return e.Name == name }); at >= 0 {
		return &l[at]
	}
	return nil
}

// Characteristics returns the entries that a block may choose.
func (l Library) Characteristics() []Entry {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return e.Group == "" })
}

// InputsOf returns the names of the data that a formula reads, be it through others.
func (l Library) InputsOf(formula Formula) (inputs []string) {
	for _, name := range formula.Expr.names() {
		if entry := l.find(name); entry != nil && !entry.Input {
			inputs = union(inputs, l.InputsOf(entry.Formula))
		} else {
			inputs = union(inputs, []string{name})
		}
	}
	return inputs
}

// union returns a with those of b that it lacks. It leaves a as it is.
func union(a, b []string) []string {
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(slices.Clip(a), name)
		}
	}
	return a
}
