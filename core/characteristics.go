package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/signals"
)

// load returns the study's data, in a panel to which its characteristics can be added.
func (s Study) load(ctx context.Context) (*data.Panel, error) {
	if s.Panel == nil {
		s.Data.Returns.KeepPrices = s.Data.Returns.KeepPrices || len(s.Characteristics) > 0
		return data.Load(ctx, s.Data)
	}
	if len(s.Characteristics) == 0 {
		return s.Panel, nil
	}
	own := s.Panel.Apart()
	own.Readings, own.Warnings, own.Changes = s.Panel.Readings, slices.Clip(s.Panel.Warnings), s.Panel.Changes
	return own, nil
}

// signalsOf returns what a study's characteristics are computed from, given the screening of all the panel's rows.
func (o Orchestrator) signalsOf(study Study, panel *data.Panel, tape *screen.Tape) signals.Data {
	return signals.Data{
		Panel: panel, Tape: tape, Blocks: study.Characteristics, Workers: o.workers(),
		Market: sync.OnceValue(func() *portfolio.Market { return portfolio.NewMarket(panel, tape) }),
	}
}

// addCharacteristics computes every block, and adds it to the panel as exposures.
func addCharacteristics(ctx context.Context, d signals.Data) (results []*signals.Result, err error) {
	var problems []error
	for i, block := range d.Blocks {
		result, err := d.Compute(ctx, &d.Blocks[i])
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil {
			err = risk.Blame(d.Panel.AddComputed(&result.Computed), "characteristics", block.Name)
			results, d.Panel.Warnings = append(results, result), append(d.Panel.Warnings, result.Warnings...)
		}
		problems = append(problems, err)
	}
	return results, errors.Join(problems...)
}

// Characteristics are the values of a study's characteristics, before any standardising.
type Characteristics struct {
	Assets   []string
	Blocks   []*signals.Result
	Warnings []string
}

// Characteristics computes those of a study, which needs no model and no job for it.
func (o Orchestrator) Characteristics(ctx context.Context, study Study) (*Characteristics, error) {
	if len(study.Characteristics) == 0 {
		return nil, fmt.Errorf(`the study has no characteristics; add a block such as: `+
			`characteristics "styles" { library = [%q] }`, signals.Available)
	}
	defer o.begin(preparing(study))()
	panel, err := study.load(ctx)
	if err != nil {
		return nil, err
	}
	blocks, err := addCharacteristics(ctx, o.signalsOf(study, panel, screen.Run(panel, len(panel.Dates))))
	if err != nil {
		return nil, err
	}
	return &Characteristics{panel.Assets, blocks, panel.Warnings}, nil
}

// Lacks returns what a study's data lack for each of a library's characteristics, which is nothing if they allow it.
// The inputs of the study's characteristics blocks count, and the first to define a name decides it.
func (s Study) Lacks(ctx context.Context, library signals.Library) (map[string][]string, error) {
	panel, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	all := &signals.Block{Library: library}
	for _, block := range s.Characteristics {
		all.Inputs = append(all.Inputs, block.Inputs...)
	}
	return signals.Data{Panel: panel, Blocks: s.Characteristics}.Lacks(all), nil
}
