package core

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// Attribute splits the past return of dated holdings by one model, which it fits anew as it walks through their
// periods. The name may be empty if the study has one model.
func (o Orchestrator) Attribute(
	ctx context.Context, study Study, name string, r attribution.Request,
) (*attribution.Result, error) {
	j, err := o.prepareAttribution(ctx, study, name, &r)
	if err != nil {
		return nil, err
	}
	a, err := attribution.New(attribution.Past{Panel: j.panel, Tape: j.tape, Market: j.market()}, r)
	if err != nil {
		return nil, err
	}
	m, c, blocks := j.models[0], j.calendar, j.blocksOfFactors()
	var refits []int
	for row := c.First; row < c.End; row += c.RefitEvery {
		refits = append(refits, row)
	}
	err = o.open(ctx, j, m, func(s backtest.Setup) error {
		_, err := backtest.Issue(ctx, s, refits, func(row int, issued *backtest.Issued) error {
			stretch := newStretch(issued, len(j.panel.Assets), blocks)
			stretch.First, stretch.End = row, min(row+c.RefitEvery, c.End)
			err := a.Add(stretch)
			if s.Progress != nil {
				s.Progress(stretch.End-c.First, c.End-c.First)
			}
			return err
		})
		return err
	})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("model %q: %w", m.Name, err))
	}
	result := a.Result()
	if _, _, warning, _ := r.Span(j.panel.Dates); warning != "" {
		result.Warnings = slices.Insert(result.Warnings, 0, warning)
	}
	return result, nil
}

// prepareAttribution prepares a study of the one model, whose calendar has the request's periods and refits.
func (o Orchestrator) prepareAttribution(
	ctx context.Context, study Study, name string, r *attribution.Request,
) (*prepared, error) {
	model, err := study.Model(name)
	if err != nil {
		return nil, err
	}
	study.Models, study.Jobs = []Model{model}, nil
	schedule, end := *cmp.Or(study.Backtest, &backtest.Schedule{}), 0
	j, err := o.prepare(ctx, study, func(dates []time.Time) (c backtest.Calendar, err error) {
		if c.First, end, _, err = r.Span(dates); err != nil {
			return c, err
		}
		if schedule.Warmup != nil && *schedule.Warmup > c.First-attribution.LeastHistory {
			schedule.Warmup = nil // it was set for the backtest's first date, and the default suits any
		}
		return schedule.Between(c.First, len(dates)) // a market needs every row screened
	})
	if err != nil {
		return nil, err
	}
	r.RefitEvery = cmp.Or(max(r.RefitEvery, 0), schedule.RefitEvery, int(math.Round(j.panel.PeriodsPerYear/12)), 1)
	j.calendar.End, j.calendar.RefitEvery = end, r.RefitEvery
	return j, nil
}

// newStretch gives statistical factors one line, since no fit's are those of the next.
func newStretch(issued *backtest.Issued, assets int, blocks map[string]string) (s attribution.Stretch) {
	s.Assets = slices.DeleteFunc(risk.FullSet(assets).Candidates, func(asset int) bool { return !issued.Covers(asset) })
	if s.Model = issued.Over(s.Assets); s.Model.Covariance != nil {
		s.Model = attribution.OneFactor(s.Model.Covariance, saved.MarketGroup)
	}
	for i, group := range factorGroups(blocks, s.Model) {
		line := attribution.Factor{Name: s.Model.Factors[i], Group: group}
		if risk.IsStatistical(line.Name) {
			line.Name, line.Pooled = group, group != saved.MarketGroup
		}
		s.Factors = append(s.Factors, line)
	}
	return s
}
