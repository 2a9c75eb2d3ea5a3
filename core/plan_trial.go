package core

import (
	"context"
	"errors"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/backtest"
)

const (
	usualTrials = 12 // there are more only if there are more methods
	setsInTrial = 32 // of a larger search, a trial fits a share
)

// trial is a short walk of one model, which stands for some like it.
type trial struct {
	model   int
	members []int

	once, perRefit float64 // seconds on one CPU
	fitsPerRefit   float64
	basis          Basis
	err            error
}

// chooseTrials divides the unfinished models of each method into runs of neighbours, and picks one from each.
// Every method's first trial comes before any second.
func chooseTrials(costs []Cost) (trials []*trial) {
	var methods []string
	members, pending := map[string][]int{}, 0
	for i, c := range costs {
		if c.Basis == Finished {
			continue
		}
		if members[c.Method] == nil {
			methods = append(methods, c.Method)
		}
		members[c.Method], pending = append(members[c.Method], i), pending+1
	}
	for turn := range usualTrials {
		// Picks at even steps could all fall on the same value of a grid's last option.
		_, place := math.Modf(0.5 + float64(turn)*math.Phi)
		for _, method := range methods {
			all := members[method]
			if runs := min(len(all), max(1, usualTrials*len(all)/pending)); turn < runs {
				run := all[turn*len(all)/runs : (turn+1)*len(all)/runs]
				trials = append(trials, &trial{model: run[int(place*float64(len(run)))], members: run})
			}
		}
	}
	return trials
}

// try fills in the plan's times. Trials run side by side, as the models would.
func (o Orchestrator) try(ctx context.Context, j *prepared, p *Plan, limit time.Duration) {
	defer o.begin("Timing a few refits")()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	trials := chooseTrials(p.Costs)
	atOnce, _ := p.AtOnce()
	atOnce = max(atOnce, 1)
	// Half of the time is kept for the trials whose first refits take longer than their share.
	share := limit / 2 / time.Duration(max(1, (len(trials)+atOnce-1)/atOnce))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, t := range trials {
		if !p.Costs[t.model].Refused {
			group.Go(func() error {
				t.run(ctx, o, j, share)
				return nil
			})
		}
	}
	_ = group.Wait() // each trial holds its own error

	best := map[string]*trial{}
	for _, t := range trials {
		if method := p.Costs[t.model].Method; best[method] == nil || t.basis > best[method].basis {
			best[method] = t
		}
	}
	for _, t := range trials {
		source := t
		if p.Costs[t.model].Err = t.err; t.basis < best[p.Costs[t.model].Method].basis {
			source = best[p.Costs[t.model].Method]
		}
		for _, i := range t.members {
			source.apply(&p.Costs[i], j, j.models[i])
		}
	}
}

func (t *trial) apply(c *Cost, j *prepared, m *planned) {
	refits := float64(refitsOf(j.calendar, m.Selector != nil))
	c.Basis, c.Seconds = t.basis, t.once+t.perRefit*max(0, refits*(1-c.Cached)-1)
	if tried := j.models[t.model]; tried.sets > 0 {
		c.Seconds *= float64(m.sets) / float64(tried.sets)
	}
	if c.Guessed {
		c.Fits = int(math.Round(t.fitsPerRefit * refits))
	}
}

var errEnough = errors.New("the trial has seen enough")

// run walks for its share of the time, and on to the second refit if that takes longer. It starts from the middle of
// the backtest, where a universe that grows has about its mean size.
func (t *trial) run(ctx context.Context, o Orchestrator, j *prepared, share time.Duration) {
	const ample = 40 // refits
	m, began := j.models[t.model], time.Now()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	setup := j.setup(m)
	c, parts := &setup.Calendar, max(1, m.sets/setsInTrial)
	skipped := max(0, refitsOf(*c, false)/2-2)
	c.First, c.Warmup = c.First+skipped*c.RefitEvery, 0
	if parts > 1 {
		setup.Part = &backtest.Part{Of: parts}
	}
	var ends []time.Duration // of each refit, with the rows that it forecasts
	setup.Tuning, setup.Threads = o.Tuning, func() int { return 1 }
	setup.Progress = func(done, total int) {
		if done > 0 && (done%c.RefitEvery == 0 || done == total) {
			if ends = append(ends, time.Since(began)); len(ends) == ample || len(ends) > 1 && time.Since(began) > share {
				stop(errEnough)
			}
		}
	}
	var record backtest.Record
	var walked time.Duration
	err := setup.Open(ctx, o.Provider, m.Estimator, m.Selector, func(s backtest.Setup) error {
		record = backtest.Walk(ctx, s)
		walked = time.Since(began)
		return record.Err
	})
	if ctx.Err() == nil && err != nil {
		t.err = err
		return
	}
	if len(ends) == 0 {
		return
	}
	scale := float64(parts)
	if len(record.Rounds) > 0 {
		scale = float64(m.sets) / float64(len(record.Rounds[0].Sets))
	}
	t.basis, t.perRefit, t.fitsPerRefit = FirstFit, scale*ends[0].Seconds(), float64(record.Fits)/float64(len(ends))
	if last := len(ends) - 1; last > 0 {
		t.basis, t.perRefit = Refits, scale*(ends[last]-ends[0]).Seconds()/float64(last)
	}
	t.once = scale*ends[0].Seconds() + (time.Since(began) - walked).Seconds()
}
