// This program serves a selector to hyfa.
package main

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

// A study sets the tagged fields as options. These values are their defaults.
var defaults = &selector{Count: 2}

type selector struct {
	Count int `option:"count" min:"1" help:"the most candidates to take"`
}

func (*selector) Info() risk.Info {
	return risk.Info{Name: "forward", Help: "Adds, one at a time, the candidate that most improves the fit."}
}

func (s *selector) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	var chosen risk.Set
	for range s.Count {
		larger := step.Extensions(chosen) // by one candidate, within the budget
		if len(larger) == 0 {
			break
		}
		logliks, err := step.InSample(ctx, larger)
		if err != nil {
			return risk.Selection{}, err
		}
		chosen = larger[floats.MaxIdx(logliks)]
	}
	return risk.Selection{Proposals: []risk.Set{chosen}}, nil
}

func main() { plugins.Serve(defaults) }
