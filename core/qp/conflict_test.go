package qp

import (
	"errors"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

func TestConflictsGiveTheArithmetic(t *testing.T) {
	banks, rest := []float64{1, 1, 0, 0}, []float64{0, 0, 1, 1}
	idle := Limit{"size", []float64{1, -1, 2, 0}, -5, 5}
	for want, p := range map[string]Problem{
		"budget and max_weight conflict: 4 weights of at most 0.2 reach 0.8, not 1": {
			Upper: all(4, 0.2), UpperName: "max_weight",
		},
		"budget and min_weight conflict: 4 weights of at least 0.3 need 1.2, not 1": {
			Lower: all(4, 0.3), LowerName: "min_weight",
		},
		"the lower bounds and the upper bounds conflict: weight 1 must be at least 0.3 and at most 0.2": {
			Lower: all(4, 0.3), Upper: all(4, 0.2),
		},
		"mines cannot hold: no asset counts towards it, so it is 0, not 0.1": {
			Limits: []Limit{{"mines", all(4, 0), 0.1, 1}},
		},
		"budget, banks and rest conflict: under the others, rest is at least 0.7, not 0.6": {
			Lower: all(4, -1e30), Limits: []Limit{{"banks", banks, 0, 0.3}, idle, {"rest", rest, 0, 0.6}},
		},
		"budget, banks and the upper bounds conflict: under the others, banks is at least 0.4, not 0.3": {
			Lower: all(4, 0), Upper: all(4, 0.3), Limits: []Limit{idle, {"banks", banks, 0, 0.3}},
		},
		"budget, banks and turnover conflict: under the others, turnover is at least 0.4, not 0.3": {
			Lower: all(4, 0), Limits: []Limit{{"banks", banks, 0, 0.3}, idle},
			Distances: []Distance{{Name: "turnover", From: all(4, 0.25), Max: 0.3}, {Name: "leverage", Max: 2}},
		},
		"budget and leverage conflict: under the others, leverage is at least 1, not 0.99999999": {
			Distances: []Distance{{Name: "leverage", Max: 1 - 1e-8}},
		},
	} {
		p.Risk, p.Limits = &risk.Model{Specific: all(4, 1e-4)}, append([]Limit{budget(4)}, p.Limits...)
		_, err := Solve(t.Context(), kernel.New(1), p)
		if conflict := (*Conflict)(nil); !errors.As(err, &conflict) || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

// keeping returns the problem with only the named rules, and an objective that cannot be unbounded.
func keeping(p Problem, names []string) Problem {
	p.Linear = nil
	p.Limits = slices.DeleteFunc(slices.Clone(p.Limits), func(l Limit) bool { return !slices.Contains(names, l.Name) })
	p.Distances = slices.DeleteFunc(slices.Clone(p.Distances), func(d Distance) bool {
		return !slices.Contains(names, d.Name)
	})
	if !slices.Contains(names, "the lower bounds") {
		p.Lower = nil
	}
	if !slices.Contains(names, "the upper bounds") {
		p.Upper = nil
	}
	return p
}

func TestConflictsAreIrreducible(t *testing.T) {
	found := 0
	for seed := range uint64(1000) {
		p, _ := awkward(seeded(seed), 10, true)
		p.Center = all(p.Risk.Size(), 0.2) // gives every part of the problem the same scale
		_, err := Solve(t.Context(), kernel.New(1), p)
		var conflict *Conflict
		if !errors.As(err, &conflict) {
			if err != nil && !errors.Is(err, ErrUnbounded) {
				t.Errorf("seed %d: %v", seed, err)
			}
			continue
		}
		found++
		if _, err := Solve(t.Context(), kernel.New(1), keeping(p, conflict.Limits)); !errors.As(err, new(*Conflict)) {
			t.Errorf("seed %d: %v, but alone they give %v", seed, conflict, err)
		}
		for i := range conflict.Limits {
			solve(t, keeping(p, slices.Delete(slices.Clone(conflict.Limits), i, i+1)))
		}
	}
	if found < 300 {
		t.Errorf("only %d problems had a conflict", found)
	}
}
