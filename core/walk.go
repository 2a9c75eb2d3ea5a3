package core

import (
	"context"
	"errors"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/sweep"
)

// sweepOf splits the backtest into units of work.
func (o Orchestrator) sweepOf(j *prepared) (*sweep.Sweep, error) {
	if o.Build == "" && (o.Cache != nil || o.Cluster != nil) {
		return nil, errors.New("an orchestrator with a Cache or a Cluster needs a Build, or edited code gets old results")
	}
	models := make([]sweep.Model, len(j.models))
	for i, m := range j.models {
		models[i] = sweep.Model{Name: m.Name, Setup: j.setup(m), Estimator: o.component(m.Estimator), Sets: m.sets}
		if m.Selector != nil {
			models[i].Selector = new(o.component(*m.Selector))
		}
	}
	isa := kernel.Best().String()
	if o.Cluster != nil { // its workers' CPUs need not be like this one
		isa = ""
	}
	if o.Cache == nil && o.Cluster == nil {
		return sweep.New(models, "", isa)
	}
	return sweep.New(models, o.Build, isa)
}

func (o Orchestrator) component(choice session.Choice) sweep.Component {
	return sweep.Component{Choice: choice, Fingerprint: session.Fingerprint(o.Provider, choice)}
}

// walkAll returns a record for each model, even with an error, which is then no model's own.
func (o Orchestrator) walkAll(ctx context.Context, j *prepared, s *sweep.Sweep) (records []backtest.Record, err error) {
	if o.Cluster != nil {
		records, err = s.RunOn(ctx, o.Cluster, o.Progress)
	} else {
		records, err = s.Run(ctx, &sweep.Worker{
			Provider: o.Provider, Store: o.Cache, Build: o.Build, Tuning: o.Tuning,
			Memory: sweep.NewBudget(o.MemoryBudget), Interval: o.CheckpointInterval,
		}, o.workers(), o.Progress)
	}
	for i, m := range j.models {
		records[i].Name, records[i].Estimator, records[i].Selector = m.Name, m.Estimator.Name, m.selectorName()
	}
	return records, err
}
