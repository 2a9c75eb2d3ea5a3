package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/sweep"
)

// Plan is what [Orchestrator.Run] would spend on a study's backtest on this machine. It leaves out the other jobs.
type Plan struct {
	Outline
	Costs   []Cost  // of each model, in the study's order; none without a backtest
	Reading float64 // the seconds that it took to read and check the data
	Shared  int64   // the estimated bytes of the data and the scores, which no budget covers

	Workers      int
	MemoryBudget int64 // the orchestrator's, or its default; 0 is no limit
}

// Cost is what one model needs.
type Cost struct {
	Name, Method, Sweep string
	sweep.Standing

	Fits    int     // of its whole walk; if Guessed, the selector decides as it goes, and 0 is not known
	Guessed bool    // see Fits
	Seconds float64 // on one CPU, for the share that is not cached
	Basis   Basis
	Err     error // why its trial failed
}

// Basis says what an estimate of time rests on.
type Basis int

// The bases.
const (
	NoTrial  Basis = iota // no model like it made a first fit in time, so Seconds is 0
	FirstFit              // the first fit alone, which takes longer than a refit: Seconds is too high
	Refits                // a few refits
	Finished              // the cache has it all
)

// Plan checks a study as Validate does, looks up the cache, and times a few refits of a few models.
// Those trials end after the given time; with 0 there are none. It stores nothing.
func (o Orchestrator) Plan(ctx context.Context, study Study, trials time.Duration) (*Plan, error) {
	if study.Backtest == nil && len(study.Jobs) == 0 {
		return nil, errNoJob
	}
	began := time.Now()
	j, err := o.prepare(ctx, study, study.calendar)
	if err != nil {
		return nil, err
	}
	budget := sweep.NewBudget(o.MemoryBudget)
	p := &Plan{Outline: *j.outline(), Workers: o.workers(), MemoryBudget: budget.Bytes()}
	if study.Backtest == nil {
		return p, nil
	}
	units, err := o.sweepOf(j)
	if err != nil {
		return nil, err
	}
	p.Reading, p.Shared = time.Since(began).Seconds(), sharedMemory(len(j.models)*p.Scored)
	standings, err := units.Standings(ctx, o.Cache, budget)
	if err != nil {
		return nil, err
	}
	for i, m := range j.models {
		cost := Cost{Name: m.Name, Method: m.Estimator.Name, Sweep: m.Sweep, Standing: standings[i]}
		if cost.Fits = refitsOf(j.calendar, m.Selector != nil); m.Selector != nil {
			cost.Method, cost.Fits, cost.Guessed = cost.Method+" + "+m.Selector.Name, cost.Fits*m.sets, m.sets == 0
		}
		if cost.Cached == 1 {
			cost.Basis = Finished
		}
		p.Costs = append(p.Costs, cost)
	}
	if trials > 0 {
		o.try(ctx, j, p, trials)
	}
	return p, context.Cause(ctx)
}

// refitsOf counts the refits of a walk: one on its first row, and those on the calendar's dates.
func refitsOf(c backtest.Calendar, selected bool) int {
	within := func(rows int) int { return (rows + c.RefitEvery - 1) / c.RefitEvery }
	return within(c.First-c.Start(selected)) + within(c.End-c.First)
}

// sharedMemory is what this process has taken so far, and room for so many scored periods.
func sharedMemory(periods int) int64 {
	const program, period = 60e6, 1500
	return program + sweep.Taken() + period*int64(periods)
}

// AtOnce returns how many of the unfinished models would run side by side, and the most memory that they take.
func (p *Plan) AtOnce() (models int, bytes int64) {
	var needs []int64
	for _, c := range p.Costs {
		if c.Basis != Finished && !c.Refused {
			needs = append(needs, c.Memory)
		}
	}
	if len(needs) == 0 {
		return 0, 0
	}
	slices.SortFunc(needs, func(a, b int64) int { return cmp.Compare(b, a) })
	for _, need := range needs[:min(len(needs), p.Workers)] {
		if bytes += need; p.MemoryBudget == 0 || bytes <= p.MemoryBudget {
			models++
		}
	}
	return max(models, 1), max(needs[0], min(bytes, cmp.Or(p.MemoryBudget, bytes)))
}

// Seconds returns the models' time on one CPU, and the range of the run's wall time. The two ends differ where a
// long model has CPUs to spare: at best it uses them fully, and at worst not at all.
func (p *Plan) Seconds() (cpu, least, most float64) {
	var longest float64
	for _, c := range p.Costs {
		cpu, longest = cpu+c.Seconds, max(longest, c.Seconds/float64(max(1, min(c.Parts, p.Workers))))
	}
	least = cpu / float64(p.Workers)
	most = max(least, longest)
	if models, _ := p.AtOnce(); !slices.ContainsFunc(p.Costs, func(c Cost) bool { return c.Parts > 0 }) {
		most = max(most, cpu/float64(max(models, 1)))
	}
	return cpu, p.Reading + least, p.Reading + most
}

var errNoJob = errors.New("the study has no job to run; add a block such as: backtest {}")
