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
	assets  []int           // those of the last call
	members []bool          // the same, for each asset of the panel
	current *risk.Exposures // nil once anything has changed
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
	view := &View{panel: p, members: make([]bool, len(p.Assets))}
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

// At is [View.AtAmong] for all the panel's assets.
func (v *View) At(period int) (*risk.Exposures, error) {
	return v.AtAmong(period, sequence(len(v.panel.Assets)))
}

// AtAmong returns the exposures known at the close of a period, with a column for each of the given assets of the
// panel: its latest row, standardised across those assets alone. They are nil if the view has no candidates.
//
// Calls may come in any order, but are cheapest if periods ascend and the assets only grow at their end. While
// nothing changes, AtAmong returns the same pointer. It never changes what it has returned, and neither may the caller.
func (v *View) AtAmong(period int, assets []int) (*risk.Exposures, error) {
	if period < 0 || period >= len(v.panel.Dates) {
		return nil, fmt.Errorf("there is no period %d in a panel of %d", period, len(v.panel.Dates))
	}
	v.setAssets(assets)
	date := v.panel.Dates[period]
	for _, c := range v.cursors {
		known := c.knownAt(date)
		if known == 0 {
			return nil, blameFile(fmt.Errorf("no row of %v is known on %s, since its first is dated %s; "+
				"start after that date and any lag, or add earlier rows",
				c.Block, FormatDate(date), FormatDate(c.timeline[0].date)), c.setting()...)
		}
		if c.moveTo(known, v.members) {
			v.current = nil
		}
	}
	if v.current == nil && len(v.cursors) > 0 {
		v.current = v.assemble()
	}
	return v.current, nil
}

func (v *View) setAssets(assets []int) {
	if len(assets) < len(v.assets) || !slices.Equal(assets[:len(v.assets)], v.assets) {
		v.assets, v.current = nil, nil
		clear(v.members)
		for _, c := range v.cursors {
			c.counted = 0
		}
	}
	for _, asset := range assets[len(v.assets):] {
		v.assets, v.members[asset], v.current = append(v.assets, asset), true, nil
	}
}

// assemble joins the factors of all cursors. A label that is also another factor's name becomes block:label.
func (v *View) assemble() *risk.Exposures {
	factors, uses, total := make([][]string, len(v.cursors)), map[string]int{}, 0
	for i, c := range v.cursors {
		factors[i] = c.factors(v.assets)
		total += len(factors[i])
		for _, name := range factors[i] {
			uses[name]++
		}
	}
	e := &risk.Exposures{Values: kernel.NewMatrix(total, len(v.assets))}
	first := 0
	for i, c := range v.cursors {
		if newest := c.newest(v.assets); newest.After(e.Date) {
			e.Date = newest
		}
		names, rows := factors[i], e.Values.Slice(first, first+len(factors[i]))
		first += len(names)
		if !c.Industries {
			c.fillExposures(rows, v.assets)
			for _, name := range names {
				e.Candidates = append(e.Candidates, risk.Candidate{Name: name, Columns: []string{name}})
			}
			continue
		}
		c.fillDummies(rows, names, v.assets)
		for j, name := range names {
			if uses[name] > 1 || risk.IsStatistical(name) {
				names[j] = c.Name + ":" + name
			}
		}
		e.Candidates = append(e.Candidates, risk.Candidate{Name: c.Name, Columns: names})
	}
	return e
}
