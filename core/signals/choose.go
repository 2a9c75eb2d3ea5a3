package signals

import (
	"errors"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// output is a characteristic of a block.
type output struct {
	*Formula
	*node
}

// Lacks returns, for each of the library's characteristics, what the data lack for it, as read through a block's
// inputs. That is nothing if they allow it.
func (d Data) Lacks(b *Block) map[string][]string {
	c, lacks := newCompiler(d), map[string][]string{}
	for i, entry := range b.Library {
		if entry.Group == "" {
			continue
		}
		n := c.formula(place{site: b.librarySite(i), on: c.grid([]int{0}, nil)})
		if lacks[entry.Name] = n.lacks; n.err != nil {
			lacks[entry.Name] = []string{n.err.Error()}
		}
	}
	return lacks
}

// librarySite returns where an entry of the library is defined: among the block's inputs, if one has its name.
func (b *Block) librarySite(entry int) site {
	f := &b.Library[entry].Formula
	if at := slices.IndexFunc(b.Inputs, func(input Formula) bool { return input.Name == f.Name }); at >= 0 {
		return site{b, &b.Inputs[at], "inputs"}
	}
	return site{b, f, "library"}
}

// outputs compiles a block's characteristics: the library's as they are named, and then its own.
func (c *compiler) outputs(b *Block, on *grid) ([]output, error) {
	outputs, err := c.chosen(b, on)
	problems := []error{err}
	for i, f := range b.Formulas {
		s := site{b, &b.Formulas[i], "formulas"}
		n := c.formula(place{site: s, on: on})
		problem := n.err
		switch {
		case f.Name == "date" || f.Name == "asset":
			problem = s.blame(errors.New("date and asset head the keys of an export; choose another name"))
		case slices.ContainsFunc(outputs, func(o output) bool { return o.Name == f.Name }):
			problem = s.blame(fmt.Errorf("the library's %s is chosen too; choose another name or, to replace that one, "+
				"move this formula to the inputs block", f.Name))
		case problem == nil && n.lacks != nil:
			problem = s.blame(fmt.Errorf("the study lacks %s; %s", near.List(n.lacks), supplyAdvice))
		}
		outputs, problems = append(outputs, output{s.formula, n}), append(problems, problem)
	}
	for i := range b.Inputs {
		problems = append(problems, checkUsed(site{b, &b.Inputs[i], "inputs"}))
	}
	if err = errors.Join(problems...); err == nil && len(outputs) == 0 {
		err = risk.Blame(errors.New(`there is no characteristic; add library = ["available"], or a formulas block`),
			"characteristics", b.Name)
	}
	return outputs, err
}

const supplyAdvice = "add a field or a column of statements with that name, " +
	"or say what stands for it in an inputs block"

func (c *compiler) chosen(b *Block, on *grid) (outputs []output, err error) {
	var problems []error
	var wanting, lacks []string
	for _, choice := range b.Chosen {
		found := false
		for i, entry := range b.Library {
			if entry.Group == "" || !slices.Contains([]string{entry.Name, entry.Group, All, Available}, choice) {
				continue
			}
			found = true
			if slices.ContainsFunc(outputs, func(o output) bool { return o.Name == entry.Name }) {
				continue
			}
			s := b.librarySite(i)
			switch n := c.formula(place{site: s, on: on}); {
			case n.err != nil:
				problems = append(problems, n.err)
			case n.lacks == nil:
				outputs = append(outputs, output{s.formula, n})
			case choice != Available:
				wanting, lacks = union(wanting, []string{entry.Name}), union(lacks, n.lacks)
			}
		}
		if !found {
			hint := near.Hint(choice, b.Library.choices())
			problems = append(problems, b.libraryErrorf("the library has no %q; %s", choice, hint))
		}
	}
	if wanting != nil {
		problems = append(problems, b.libraryErrorf("for %s the study lacks %s; %s. See: hyfa factors list STUDY.hcl",
			near.List(wanting), near.List(lacks), supplyAdvice))
	}
	return outputs, errors.Join(problems...)
}

func (b *Block) libraryErrorf(format string, args ...any) error {
	return risk.Blame(fmt.Errorf(format, args...), "characteristics", b.Name, "library")
}

func (l Library) choices() []string {
	groups, names := []string{All, Available}, []string{}
	for _, entry := range l.Characteristics() {
		groups, names = union(groups, []string{entry.Group}), append(names, entry.Name)
	}
	return append(groups, names...)
}

// checkUsed refuses an input that nothing could read, since a misspelt one would leave the default in force.
func checkUsed(input site) error {
	var read []string
	for _, entry := range input.block.Library {
		read = append(append(read, entry.Name), entry.Expr.names()...)
	}
	for _, f := range slices.Concat(input.block.Formulas, input.block.Inputs) {
		read = append(read, f.Expr.names()...)
	}
	if name := input.formula.Name; !slices.Contains(read, name) {
		return input.blame(fmt.Errorf("no formula reads %s; %s", name, near.Hint(name, union(nil, read))))
	}
	return nil
}
