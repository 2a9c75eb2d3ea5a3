package core_test

import (
	"context"
	"testing"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/sweep"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestAPlanCountsTheFitsThatARunMakes(t *testing.T) {
	panel := rt.Draw(2, 60, 12, 6, 1).Panel(t)
	for _, every := range []int{1, 2, 4} {
		study := searchOf(panel, "ols") // 64 sets
		study.Backtest.RefitEvery = every
		study.Models = append(study.Models, core.Model{Name: "plain", Estimator: session.Choice{Name: "ols"}},
			core.Model{Name: "greedy", Estimator: session.Choice{Name: "ols"}, Selector: &session.Choice{Name: "greedy"}})
		store := newMapStore()
		o := core.Orchestrator{Provider: newMeter(t), Cache: store, Build: "b", Workers: 1}
		plan, err := o.Plan(t.Context(), study, time.Hour)
		rt.Check(t, err)
		rt.Equal(t, "what the plan stored", len(store.values), 0)
		rt.Equal(t, "the parts", plan.Costs[0].Parts, 2)
		for i, record := range rt.Records(t, o, study) {
			c := plan.Costs[i]
			rt.Equal(t, c.Name+" is guessed", c.Guessed, c.Name == "greedy")
			rt.Equal(t, c.Name+" is timed", c.Basis == core.Refits && c.Seconds > 0, true)
			if c.Guessed {
				rt.Near(t, "greedy's fits", float64(c.Fits)/float64(record.Fits), 1, 0.3)
			} else {
				rt.Equal(t, c.Name+"'s fits", c.Fits, record.Fits)
			}
		}
	}
}

func TestAPlanLeavesOutWhatIsCached(t *testing.T) {
	study := cachedStudy(rt.Draw(2, 60, 12, 2, 1).Panel(t))
	study.Models = study.Models[:1]
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	store, provider, saved := newMapStore(), newMeter(t), 0
	store.onPut = func(string) error {
		if saved++; saved == 5 { // the checkpoint before the fifth of 8 rows
			interrupt()
		}
		return nil
	}
	o := core.Orchestrator{Provider: provider, Cache: store, Build: "b", CheckpointInterval: time.Nanosecond}
	_, err := o.Run(ctx, study)
	rt.Fails(t, err, "canceled")
	plan, err := o.Plan(t.Context(), study, 0)
	rt.Check(t, err)
	rt.Equal(t, "after an interruption", []any{plan.Costs[0].Cached, plan.Costs[0].Basis}, []any{0.5, core.NoTrial})

	rt.Records(t, o, study)
	provider.fits.Store(0)
	plan, err = o.Plan(t.Context(), study, time.Hour)
	rt.Check(t, err)
	c := plan.Costs[0]
	rt.Equal(t, "after the run", []any{c.Cached, c.Basis, c.Seconds, provider.fits.Load()},
		[]any{1.0, core.Finished, 0.0, int64(0)})
}

func TestALargeSweepTakesFewTrials(t *testing.T) {
	panel, provider := rt.Draw(2, 60, 12, 2, 1).Panel(t), newMeter(t)
	study := core.Study{Panel: panel, Backtest: &backtest.Schedule{From: panel.Dates[58]}}
	for _, name := range rt.Names("m", 200) {
		study.Models = append(study.Models, core.Model{Name: name, Estimator: session.Choice{Name: "ols"}})
	}
	plan, err := core.Orchestrator{Provider: provider}.Plan(t.Context(), study, time.Hour)
	rt.Check(t, err)
	rt.Equal(t, "the fits of 12 trials", provider.fits.Load(), 24)
	for _, c := range plan.Costs {
		rt.Equal(t, c.Name+" is timed", c.Seconds > 0, true)
	}
}

func TestAPlansTotals(t *testing.T) {
	cost := func(seconds float64, memory int64) core.Cost {
		return core.Cost{Seconds: seconds, Basis: core.Refits, Standing: sweep.Standing{Memory: memory}}
	}
	costs := []core.Cost{cost(10, 100), cost(10, 300), cost(40, 200), {Basis: core.Finished, Memory: 900}}
	for _, c := range []struct {
		workers       int
		budget, bytes int64
		least, most   float64
	}{{1, 0, 300, 61, 61}, {2, 0, 500, 31, 41}, {6, 0, 600, 11, 41}, {2, 350, 350, 31, 61}} {
		plan := core.Plan{Costs: costs, Reading: 1, Workers: c.workers, MemoryBudget: c.budget}
		_, bytes := plan.AtOnce()
		cpu, least, most := plan.Seconds()
		rt.Equal(t, "the totals", []any{bytes, cpu, least, most}, []any{c.bytes, 60.0, c.least, c.most})
	}
}
