package signals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/risk"
)

// Limits against formulas that multiply beyond any machine.
const (
	mostNodes  = 50_000
	mostPoints = 1 << 22
)

// compiler turns formulas into a graph over one panel.
type compiler struct {
	*graph
	Data
	calendar calendar

	known    []datum // made on first use
	compiled map[place]*node
	open     []*Formula // the formulas being compiled, outermost first
}

func newCompiler(d Data) *compiler {
	return &compiler{
		graph: newGraph(len(d.Panel.Dates)), Data: d, calendar: newCalendar(d.Panel.Dates), compiled: map[place]*node{},
	}
}

// site is where an expression was written, which decides what its names mean.
type site struct {
	block   *Block
	formula *Formula
	section string // of the block: formulas or inputs; library for an entry of that
}

// place is a site, and how its value is wanted.
type place struct {
	site
	on   *grid
	flow flow
}

func (p place) at(on *grid) place {
	p.on = on
	return p
}

// blame places an error at the formula.
func (s site) blame(err error) error {
	if s.section == "library" {
		return risk.Blame(fmt.Errorf("%s: %w", s.formula.Name, err), "characteristics", s.block.Name, "library")
	}
	return risk.Blame(err, "characteristics", s.block.Name, s.section, s.formula.Name)
}

func (c *compiler) failf(p place, format string, args ...any) *node {
	return c.failed(p.blame(fmt.Errorf(format, args...)), p.on)
}

// formula compiles the whole of a site's formula.
func (c *compiler) formula(p place) *node {
	if n, ok := c.compiled[p]; ok {
		return n
	}
	if at := slices.Index(c.open, p.formula); at >= 0 {
		var circle []string
		for _, f := range append(slices.Clone(c.open[at:]), p.formula) {
			circle = append(circle, f.Name)
		}
		return c.failf(p, "there is no value for %s", strings.Join(circle, ", which needs "))
	}
	c.open = append(c.open, p.formula)
	n := c.compile(p.formula.Expr, p)
	c.open, c.compiled[p] = c.open[:len(c.open)-1], n
	return n
}

func (c *compiler) compile(e Expr, p place) *node {
	switch {
	case len(c.nodes) > mostNodes:
		return c.failf(p, "the block's formulas take more than %d steps; divide them among several blocks", mostNodes)
	case e.Name != "":
		return c.name(e.Name, p)
	case e.Op == "":
		return c.number(e.Number, p.on)
	}
	if err := e.Check(); err != nil {
		return c.failf(p, "%w", err)
	}
	return functions[e.Op].compile(call{c, p, e})
}

// byDate builds a node that knows nothing of fiscal quarters. For it, a quarter back is three months back.
func (c *compiler) byDate(p place, build func(place) *node) *node {
	if p.on.back == nil {
		return build(p)
	}
	return c.gather("quarters back", p.on, true,
		func(point int) int { return c.calendar.back(p.on.periods[point], 3*p.on.back[point], months) },
		func(on *grid) *node { return build(p.at(on)) })
}

// call is a function's use.
type call struct {
	*compiler
	place
	Expr
}

func (c call) arg(i int) *node { return c.compile(c.Args[i], c.place) }

// all compiles expressions on a grid, and spreads out those that are lists.
func (c call) all(args []Expr, on *grid) (nodes []*node) {
	for _, arg := range args {
		if arg.Op == List {
			nodes = append(nodes, c.all(arg.Args, on)...)
		} else {
			nodes = append(nodes, c.compile(arg, c.at(on)))
		}
	}
	return nodes
}

// fail explains what is wrong with the call. The error of another formula keeps its own place.
func (c call) fail(err error) *node {
	if blamed, ok := err.(*risk.SettingError); ok { //nolint:errorlint // a wrapped one would lose its context
		return c.failed(blamed, c.on)
	}
	return c.failf(c.place, "in %s, %w", functions[c.Op].usage(c.Op), err)
}

// constant returns the value of an argument that must be the same everywhere.
func (c call) constant(e Expr, p place, what string) (float64, error) {
	n := c.compile(e, p)
	if n.constant == nil || n.err != nil {
		return 0, cmp.Or(n.err, fmt.Errorf("%s must be a constant number", what))
	}
	return *n.constant, nil
}
