package signals

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

// The names that every formula knows, beside those of the study's data and of the library.
const (
	returnsName   = "returns"
	pricesName    = "prices"
	haltedName    = "halted"
	announcedName = "announced"
	industryName  = "industry"
)

// definition returns the formula that a name stands for at a site, if it stands for one.
//
// A block's inputs come first, then its formulas and those of other blocks, then the data, and then the library.
// In its own formula a name means what it otherwise would. The library's characteristics do not see the study's.
func (c *compiler) definition(name string, from site) (site, bool) {
	own := func(b *Block, section string, formulas []Formula) (site, bool) {
		at := slices.IndexFunc(formulas, func(f Formula) bool { return f.Name == name })
		if at < 0 || &formulas[at] == from.formula {
			return site{}, false
		}
		return site{b, &formulas[at], section}, true
	}
	if s, ok := own(from.block, "inputs", from.block.Inputs); ok {
		return s, true
	}
	inLibrary := from.section == "library"
	if !inLibrary && name != from.formula.Name {
		if s, ok := own(from.block, "formulas", from.block.Formulas); ok {
			return s, true
		}
		for i := range c.Blocks {
			if s, ok := own(&c.Blocks[i], "formulas", c.Blocks[i].Formulas); ok && len(c.matches(name, from)) == 0 {
				return s, true
			}
		}
	}
	entry := from.block.Library.find(name)
	if entry == nil || entry.Text == "" || (entry.Input || !inLibrary) && len(c.matches(name, from)) > 0 {
		return site{}, false
	}
	return site{from.block, &entry.Formula, "library"}, true
}

// follow replaces a name by its formula, for the arguments that are no numbers: windows and industries.
func (c *compiler) follow(e Expr, from site) (Expr, site) {
	var seen []*Formula
	for e.Name != "" {
		s, ok := c.definition(e.Name, from)
		if !ok || slices.Contains(seen, s.formula) {
			break
		}
		e, from, seen = s.formula.Expr, s, append(seen, s.formula)
	}
	return e, from
}

func (c *compiler) name(name string, p place) *node {
	entry := p.block.Library.find(name)
	if entry != nil && entry.Measure == Balance { // whatever stands for it
		p.flow = asReported
	}
	if s, ok := c.definition(name, p.site); ok {
		n := c.formula(place{s, p.on, p.flow})
		if s.section == "library" && entry.Input && n.lacks != nil && n.err == nil {
			return c.lacking(fmt.Sprintf("%s (or %s)", name, strings.Join(n.lacks, " and ")), p.on)
		}
		return n
	}
	switch found := c.matches(name, p.site); {
	case len(found) == 1:
		return found[0].read(p)
	case len(found) > 1:
		var meanings []string
		for _, d := range found {
			meanings = append(meanings, d.title)
		}
		return c.failf(p, "%q may be %s; rename one, or choose with BLOCK.COLUMN, as in inputs { %s = ... }",
			name, strings.Join(meanings, " or "), name)
	case entry != nil:
		return c.lacking(name, p.on)
	case name == p.formula.Name:
		return c.failf(p, "there is no value for %s, which needs itself", name)
	case strings.Contains(name, "-"):
		return c.failf(p, "nothing is named %q; to subtract, put spaces around the minus", name)
	}
	return c.failf(p, "nothing is named %q; %s", name, near.Hint(name, c.knownNames(p.block)))
}

// datum is something in the panel that formulas can read.
type datum struct {
	block, name string
	title       string
	read        func(place) *node
}

// matches returns the data that go by a name or, if it is an input of the library, by the best of its headings.
func (c *compiler) matches(name string, from site) []datum {
	headings, same := []string{name}, func(a, b string) bool { return a == b }
	if entry := from.block.Library.find(name); entry != nil && entry.Input {
		if headings, same = entry.Headings, data.SameHeading; !slices.Contains(headings, name) {
			headings = append([]string{name}, headings...)
		}
	}
	for _, heading := range headings {
		var found []datum
		for _, d := range c.catalogue() {
			if same(d.name, heading) || d.block+"."+d.name == heading {
				found = append(found, d)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (c *compiler) knownNames(b *Block) (names []string) {
	for _, d := range c.catalogue() {
		names = append(names, d.name)
	}
	for _, f := range slices.Concat(b.Inputs, b.Formulas) {
		names = append(names, f.Name)
	}
	for _, entry := range b.Library {
		names = append(names, entry.Name)
	}
	return names
}

// catalogue returns all the data that formulas can read.
func (c *compiler) catalogue() []datum {
	if c.known != nil {
		return c.known
	}
	dated := func(kind, name string, read func(place) *node) {
		c.known = append(c.known, datum{"", name, fmt.Sprintf("%s %q", kind, name), func(p place) *node {
			return c.byDate(p, read)
		}})
	}
	dated("the built-in", returnsName, c.returns)
	dated("the built-in", pricesName, c.prices)
	dated("the built-in", haltedName, c.halted)
	dated("the built-in", announcedName, c.announced)
	fields := c.Panel.Fields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		dated("field", name, func(p place) *node { return c.field(name, fields[name], p) })
	}
	for _, name := range c.Panel.SeriesNames() {
		dated("series", name, func(p place) *node { return c.series(name, p) })
	}
	for _, name := range union(c.Panel.IndustryNames(), []string{industryName}) {
		dated("industries", name, func(p place) *node {
			return c.failf(p, "%s is no number; it groups assets, as in neutralize(x, %[1]s) or rank(x, %[1]s)", name)
		})
	}
	for _, r := range c.Panel.Reports() {
		for i, item := range r.Items {
			c.known = append(c.known, datum{r.Name, item, r.Name + "." + item, func(p place) *node { return c.item(r, i, p) }})
		}
	}
	return c.known
}
