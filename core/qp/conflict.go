package qp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Conflict is the error for a problem whose limits no portfolio obeys.
type Conflict struct {
	// Limits names bounds, Limits and Distances that cannot all hold, though the rest can if any one is dropped.
	Limits []string
	Reason string // the arithmetic; may be empty
}

func (c *Conflict) Error() string {
	message := list(c.Limits) + " conflict"
	if len(c.Limits) == 1 {
		message = c.Limits[0] + " cannot hold"
	}
	if c.Reason == "" {
		return message
	}
	return message + ": " + c.Reason
}

func list(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// A rule is what a Conflict may name. They are numbered: the Limits, the Distances, the lower and the upper bounds.
func (p Problem) ruleNames() []string {
	var names []string
	for _, l := range p.Limits {
		names = append(names, l.Name)
	}
	for _, d := range p.Distances {
		names = append(names, d.Name)
	}
	return append(names, p.lowerName(), p.upperName())
}

// only returns the problem of the smallest weights that obey the given rules, which must be ascending.
func (p Problem) only(rules []int) Problem {
	part := Problem{Risk: &risk.Model{Specific: orAll(nil, p.Risk.Size(), 1)}}
	for _, rule := range rules {
		switch d := rule - len(p.Limits); {
		case d < 0:
			part.Limits = append(part.Limits, p.Limits[rule])
		case d < len(p.Distances):
			part.Distances = append(part.Distances, Distance{From: p.Distances[d].From, Max: p.Distances[d].Max})
		case d == len(p.Distances):
			part.Lower = p.Lower
		default:
			part.Upper = p.Upper
		}
	}
	return part
}

// explain drops each rule in turn for good if the others still conflict, and names those that are left.
func (p Problem) explain(ctx context.Context, f *form, proof *infeasible) error {
	names := p.ruleNames()
	rules := proof.involved(risk.FullSet(len(names)).Candidates)
	for _, rule := range slices.Backward(slices.Clone(rules)) {
		place := slices.Index(rules, rule)
		if place < 0 {
			continue
		}
		others := slices.Delete(slices.Clone(rules), place, place+1)
		if _, err := f.solveRelated(ctx, p.only(others)); errors.As(err, &proof) {
			rules = proof.involved(others)
		}
	}
	conflict := &Conflict{Reason: p.shortfall(ctx, f, rules)}
	for _, rule := range rules {
		if !slices.Contains(conflict.Limits, names[rule]) {
			conflict.Limits = append(conflict.Limits, names[rule])
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return conflict
}

// involved returns those of its problem's rules that the proof may have used.
func (proof *infeasible) involved(rules []int) []int {
	var used []int
	for place, rule := range rules {
		if place >= len(proof.multipliers) || proof.multipliers[place] != 0 {
			used = append(used, rule)
		}
	}
	return used
}

// shortfall says how near the last limit or distance of a conflict can come, under the other rules.
func (p Problem) shortfall(ctx context.Context, f *form, rules []int) string {
	place, _ := slices.BinarySearch(rules, len(p.Limits)+len(p.Distances))
	rule, n := rules[place-1], p.Risk.Size()
	others := p.only(slices.Delete(slices.Clone(rules), place-1, place))
	sample, err := f.solveRelated(ctx, others)
	if err != nil {
		return ""
	}
	others.Risk = &risk.Model{Specific: make([]float64, n)}
	sign, wanted := 1.0, 0.0
	if d := rule - len(p.Limits); d >= 0 {
		others.Distances = append(others.Distances, Distance{From: p.Distances[d].From, Cost: 1, Max: math.Inf(1)})
		wanted = p.Distances[d].Max
	} else {
		l := p.Limits[rule]
		if wanted = l.Upper; kernel.LongDot(l.Coefficients, sample.Weights) < l.Lower {
			sign, wanted = -1, l.Lower
		}
		for _, a := range l.Coefficients {
			others.Linear = append(others.Linear, sign*a)
		}
	}
	nearest, err := f.solveRelated(ctx, others)
	if err != nil {
		return ""
	}
	return "under the others, " + fallsShort(p.ruleNames()[rule], sign*nearest.Objective, wanted)
}

func fallsShort(name string, reached, wanted float64) string {
	got, want := contrast(reached, wanted)
	if reached < wanted {
		return fmt.Sprintf("%s is at most %s, not %s", name, got, want)
	}
	return fmt.Sprintf("%s is at least %s, not %s", name, got, want)
}

// contrast formats two numbers with enough digits to tell them apart.
func contrast(a, b float64) (string, string) {
	for digits := 6; ; digits++ {
		if x, y := fmt.Sprintf("%.*g", digits, a+0), fmt.Sprintf("%.*g", digits, b+0); x != y || digits == 17 {
			return x, y
		}
	}
}
