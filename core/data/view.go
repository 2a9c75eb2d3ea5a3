package data

import (
	"errors"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// View is the exposures that one model may use, date by date. It belongs to one goroutine.
type View struct {
	panel   *Panel
	cursors []*cursor
	current *risk.Exposures // nil once a cursor has moved
}

// Columns returns a view of the named blocks and columns: of all if names is nil, and of none if it is empty.
// A column may be written block.column, as it must be if a block has its name. Candidates stay in file order.
func (p *Panel) Columns(names []string) (*View, error) {
	wanted := map[string]bool{}
	var errs []error
	for _, name := range names {
		candidates, err := p.resolve(name)
		errs = append(errs, err)
		for _, candidate := range candidates {
			wanted[candidate] = true
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	view := &View{panel: p}
	for _, b := range p.blocks {
		var chosen []int
		for i, candidate := range b.candidates {
			if names == nil || wanted[candidate] {
				chosen = append(chosen, i)
			}
		}
		if chosen != nil {
			view.cursors = append(view.cursors, &cursor{block: b, chosen: chosen})
		}
	}
	return view, nil
}

// resolve returns the candidates that a name stands for.
func (p *Panel) resolve(name string) ([]string, error) {
	if i := slices.IndexFunc(p.blocks, func(b *block) bool { return b.Name == name }); i >= 0 {
		return p.blocks[i].candidates, nil
	}
	var known []string
	for _, b := range p.blocks {
		known = append(known, b.Name)
		for _, candidate := range b.candidates {
			if name == candidate || name == b.Name+"."+candidate {
				return []string{candidate}, nil
			}
			if candidate != b.Name {
				known = append(known, candidate)
			}
		}
	}
	return nil, fmt.Errorf("no block or column of exposures is named %q; %s", name, near.Hint(name, known))
}

// Names returns the candidates: one for each column of exposures, and one for each block of industries.
func (v *View) Names() []string {
	var names []string
	for _, c := range v.cursors {
		names = append(names, pick(c.candidates, c.chosen)...)
	}
	return names
}

// At returns the exposures known at the close of a period: each asset's latest row, standardised across the panel's
// assets. They are nil if the view has no candidates.
//
// Periods may come in any order, but are cheapest ascending. Until a new row becomes known, At returns the same
// pointer again. It never changes what it has returned, and neither may the caller.
func (v *View) At(period int) (*risk.Exposures, error) {
	if period < 0 || period >= len(v.panel.Dates) {
		return nil, fmt.Errorf("there is no period %d in a panel of %d", period, len(v.panel.Dates))
	}
	date := v.panel.Dates[period]
	for _, c := range v.cursors {
		known := c.knownAt(date)
		if known == 0 {
			return nil, blameFile(fmt.Errorf("no row of %v is known on %s, since its first is dated %s; "+
				"start after that date, or add earlier rows", c.Block, FormatDate(date), FormatDate(c.timeline[0].date)),
				c.setting()...)
		}
		if known != c.known {
			c.moveTo(known, len(v.panel.Assets))
			v.current = nil
		}
	}
	if v.current == nil && len(v.cursors) > 0 {
		v.current = v.assemble()
	}
	return v.current, nil
}

// assemble joins the factors of all cursors. A label that is also another factor's name becomes block:label.
func (v *View) assemble() *risk.Exposures {
	uses, total := map[string]int{}, 0
	for _, c := range v.cursors {
		total += len(c.factors)
		for _, f := range c.factors {
			uses[f.name]++
		}
	}
	e := &risk.Exposures{Values: kernel.NewMatrix(total, len(v.panel.Assets))}
	row := 0
	for _, c := range v.cursors {
		if newest := c.timeline[c.known-1].known; newest.After(e.Date) {
			e.Date = newest
		}
		var labels []string
		for _, f := range c.factors {
			copy(e.Values.Row(row), f.values)
			row++
			switch {
			case !c.Industries:
				e.Candidates = append(e.Candidates, risk.Candidate{Name: f.name, Columns: []string{f.name}})
			case uses[f.name] > 1 || statisticalName.MatchString(f.name):
				labels = append(labels, c.Name+":"+f.name)
			default:
				labels = append(labels, f.name)
			}
		}
		if c.Industries {
			e.Candidates = append(e.Candidates, risk.Candidate{Name: c.Name, Columns: labels})
		}
	}
	return e
}
