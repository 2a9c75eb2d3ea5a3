package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/optimize"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Optimization is the job that chooses the best portfolios under a mandate. Its outcome is an *Optimized.
type Optimization struct {
	Name  string
	Model string // may be empty if the study has one
	Trading
	optimize.Mandate // a Horizon of 0 is RebalanceEvery, or else a year

	Expected  *ExpectedReturns // with neither this nor Forecasts, it minimises variance
	Forecasts string           // the Prediction whose forecasts are the expected returns
	Benchmark *data.Weights    // if set, risk and limits are relative to it
	Limits    []Limit
}

// Optimized is the outcome of an Optimization.
type Optimized struct {
	Job Optimization // with its defaults filled in
	Portfolios

	// For each rebalance:
	Expected []float64 // a period's return less the benchmark's; NaN without expected returns
	Usage    [][]optimize.Usage
}

// Block implements Job.
func (job Optimization) Block() (kind, name string) { return "optimize", job.Name }

func (job Optimization) sources() (sources []data.Source) {
	for _, weights := range []*data.Weights{job.Holdings, job.Benchmark} {
		if weights != nil {
			sources = append(sources, weights.Source)
		}
	}
	if job.Expected != nil {
		sources = append(sources, job.Expected.Source)
	}
	return sources
}

// optimizer is a planned Optimization.
type optimizer struct {
	*desk
	outcome    Optimized
	limits     []limiter
	expected   *expectations // may be nil
	forecaster *forecaster   // may be nil; it gives the expectations once it has run
	benchmark  *benchmark    // may be nil
	breaches   breaches
}

func (job Optimization) plan(ctx context.Context, o Orchestrator, j *prepared) (work, error) {
	d, err := j.newDesk(ctx, job, job.Trading)
	if err := errors.Join(err, job.Check(job.Benchmark != nil)); err != nil {
		return nil, err
	}
	z, problems := &optimizer{desk: d}, []error{d.useModel(ctx, o, job.Model)}
	for _, limit := range job.Limits {
		l, err := d.newLimiter(limit)
		z.limits, problems = append(z.limits, l), append(problems, err)
	}
	switch {
	case job.Forecasts != "" && job.Expected != nil:
		problems = append(problems, risk.OptionErrorf("forecasts", "cannot stand beside an expected_returns block"))
	case job.Forecasts != "":
		z.forecaster, err = d.findForecaster(job.Forecasts)
		job.RiskAversion, problems = cmp.Or(job.RiskAversion, optimize.DefaultRiskAversion), append(problems, err)
	case job.Expected != nil:
		job.Expected = new(*job.Expected)
		job.Expected.Periods = cmp.Or(job.Expected.Periods, 1)
		z.expected, err = d.readExpected(ctx, job, *job.Expected)
		job.RiskAversion, problems = cmp.Or(job.RiskAversion, optimize.DefaultRiskAversion), append(problems, err)
	}
	if job.Benchmark != nil {
		p, err := d.readWeights(ctx, job, "benchmark", *job.Benchmark)
		if err == nil {
			z.benchmark, err = newBenchmark(p, d.market()), d.checkKnown(p, "benchmark")
		}
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	job.Model = d.model.Name
	job.Horizon = cmp.Or(job.Horizon, job.RebalanceEvery, int(math.Ceil(j.panel.PeriodsPerYear)))
	z.outcome.Job = job
	return func(ctx context.Context, warn func(string)) (any, error) { return z.run(ctx, o, warn) }, nil
}

func (z *optimizer) run(ctx context.Context, o Orchestrator, warn func(string)) (_ *Optimized, err error) {
	if z.forecaster != nil {
		if z.expected, err = z.forecaster.expectations(); err != nil {
			return nil, err
		}
	}
	var earned func(int) float64
	if z.benchmark != nil {
		earned = z.benchmark.earned
	}
	z.outcome.Portfolios, err = z.trade(ctx, o, warn, func(t turn) (order, error) { return z.decide(ctx, t) }, earned)
	if b := z.benchmark; b != nil && b.mostUncovered > 0 {
		warn(fmt.Sprintf("up to %.3g%% of the benchmark is uncovered by the model, and is spread over the rest of it",
			100*b.mostUncovered))
	}
	if e := z.expected; e != nil && e.mostMissing > 0 {
		warn(fmt.Sprintf("%s has no expected return for up to %d of the assets that can be bought; "+
			"those get the mean of the others", e.path, e.mostMissing))
	}
	if b := z.breaches; b.rebalances > 0 {
		warn(fmt.Sprintf("%s gave way to drift or halts in %d of %d rebalances, most of all %s",
			near.List(b.names), b.rebalances, len(z.outcome.Rebalances), b.account))
	}
	return &z.outcome, err
}

func (z *optimizer) decide(ctx context.Context, t turn) (_ order, err error) {
	var reference portfolio.Holdings
	if z.benchmark != nil {
		if reference, err = z.benchmark.covered(t); err != nil {
			return order{}, err
		}
	}
	s, assets := optimize.Situation{Cost: z.Cost, Drifted: t.row > z.rows[0]}, []int(nil)
	for asset, status := range t.statuses {
		if status == portfolio.Eligible && !t.model.Covers(asset) {
			status = portfolio.Outside
		}
		involved := t.held.Of(asset) != 0 || reference.Of(asset) != 0
		if status == portfolio.Eligible || status != portfolio.Unlisted && involved {
			assets, s.Statuses = append(assets, asset), append(s.Statuses, status)
			s.Names = append(s.Names, z.panel.Assets[asset])
		}
	}
	if !slices.Contains(s.Statuses, portfolio.Eligible) {
		return order{}, errNothingTrades
	}
	s.Risk, s.Held = t.model.Over(assets), t.held.On(assets)
	if z.benchmark != nil {
		s.Benchmark = reference.On(assets)
	}
	if z.expected != nil {
		if s.Expected, err = z.expected.at(t.row, assets, s.Statuses); err != nil {
			return order{}, err
		}
	}
	for _, l := range z.limits {
		limits, err := l.at(t, assets, s.Risk)
		if err != nil {
			return order{}, err
		}
		s.Limits = append(s.Limits, limits...)
	}
	choice, err := z.outcome.Job.Solve(ctx, t.engine, s)
	if err != nil {
		return order{}, err
	}
	z.breaches.note(choice, z.panel.Dates[t.row-1])
	z.outcome.Expected = append(z.outcome.Expected, choice.Expected)
	z.outcome.Usage = append(z.outcome.Usage, choice.Usage)
	return order{portfolio.Hold(assets, choice.Weights), reference.Clone(), choice.Risk}, nil
}
