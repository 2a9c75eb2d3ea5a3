package bench

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
)

// PaperResult is one model of one of the paper's experiments. Log-likelihoods are in the paper's units.
type PaperResult struct {
	Experiment int     `json:"experiment"`
	Noise      float64 `json:"noise"`
	Model      string  `json:"model"`
	Seeds      int     `json:"seeds"`

	Loglik          float64 `json:"loglik"`           // the mean forecast score, over days and seeds
	LoglikDeviation float64 `json:"loglik_deviation"` // its standard deviation over seeds; 0 for one
	PaperLoglik     float64 `json:"paper_loglik"`

	Seconds      float64 `json:"seconds"`                 // of the whole walk
	Speedup      float64 `json:"speedup,omitempty"`       // of FFA over the paper's FA, here
	PaperSpeedup float64 `json:"paper_speedup,omitempty"` // as published
	CPU          string  `json:"cpu"`
}

// paperNoises returns the levels of noise at which the paper ran an experiment, if it has one of that number.
func paperNoises(experiment int) []float64 {
	switch experiment {
	case 1:
		return publishedNoises[1:]
	case 2, 3:
		return publishedNoises
	default:
		return nil
	}
}

// Paper runs one experiment at one level of noise, on several draws of its data. Models run one at a time.
func Paper(
	ctx context.Context, o core.Orchestrator, experiment int, noise float64, seeds int,
) ([]PaperResult, error) {
	if !slices.Contains(paperNoises(experiment), noise) {
		return nil, fmt.Errorf("the paper has no experiment %d with noise %v: "+
			"it has 1, with noise 5 or 10, and 2 and 3, with 3, 5 or 10", experiment, noise)
	}
	column := slices.Index(publishedNoises, noise)
	rows := slices.DeleteFunc(slices.Clone(published), func(r publishedRow) bool { return r.experiment != experiment })
	results, logliks := make([]PaperResult, len(rows)), make([][]float64, len(rows))
	for seed := range seeds {
		panel, err := paperPanel(simulate.PaperSpec{Experiment: experiment, Noise: noise, Seed: uint64(seed)})
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			summary, err := walk(ctx, o, panel, row.model(), paperDays)
			if err == nil && seed == 0 && row.speedup[column] > 0 {
				results[i].Speedup, err = speedup(ctx, o, panel, row, summary)
			}
			if err != nil {
				return nil, err
			}
			results[i].Seconds += summary.Seconds / float64(seeds)
			logliks[i] = append(logliks[i], summary.MeanLoglik-float64(len(panel.Assets))*math.Log(simulate.PaperScale))
		}
	}
	for i, row := range rows {
		r := &results[i]
		r.Experiment, r.Noise, r.Model, r.Seeds, r.CPU = experiment, noise, row.label, seeds, CPU()
		r.Loglik, r.PaperLoglik, r.PaperSpeedup = stat.Mean(logliks[i], nil), row.loglik[column], row.speedup[column]
		if seeds > 1 {
			r.LoglikDeviation = stat.StdDev(logliks[i], nil)
		}
	}
	return results, nil
}

func (r publishedRow) model() core.Model {
	m := core.Model{Name: r.label, Memory: risk.Memory{HalfLife: paperHalfLife}}
	m.Estimator.Name = r.estimator
	if r.factors > 0 {
		m.Estimator.Options = risk.Options{"factors": r.factors}
	}
	if r.selected {
		m.Selector = &session.Choice{Name: "greedy", Options: risk.Options{"decay": paperDecay}}
	}
	return m
}

// speedup times the paper's FA for a few days: plain EM on the rows, from a cold start each day. It still has our
// kernel and our starting point, and skips rows of no weight, so it is faster than the paper's own program.
func speedup(
	ctx context.Context, o core.Orchestrator, panel *data.Panel, row publishedRow, ffa backtest.Summary,
) (float64, error) {
	const days = 3
	model := row.model()
	model.Name = "the paper's FA"
	model.Estimator = session.Choice{
		Name: "fa", Options: risk.Options{"factors": row.factors, "solver": "em", "warm_start": false},
	}
	plain, err := walk(ctx, o, panel, model, days)
	return plain.Seconds / days / (ffa.Seconds / paperDays), err
}

// walk scores one model on the panel's last days.
func walk(
	ctx context.Context, o core.Orchestrator, panel *data.Panel, m core.Model, days int,
) (backtest.Summary, error) {
	schedule := &backtest.Schedule{From: panel.Dates[len(panel.Dates)-days], Warmup: new(paperDays)}
	comparison, err := o.Run(ctx, core.Study{Panel: panel, Models: []core.Model{m}, Backtest: schedule})
	if err != nil {
		return backtest.Summary{}, err
	}
	return comparison.Summaries[0], nil
}
