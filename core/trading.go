package core

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
)

// Trading says when a job trades, from what, and at what cost.
type Trading struct {
	From           time.Time // the first date held; if zero, the job chooses one portfolio, at the last close
	To             time.Time // the last date held; zero runs to the end
	RebalanceEvery int       // periods; 0 is never
	Cost           float64   // per unit of value bought or sold

	Holdings *data.Weights // before the first trade; nil is cash
}

// Portfolios are what a job chose, and how they fared.
type Portfolios struct {
	Assets     []string // the panel's, which all holdings index
	Rebalances []Rebalance
	Ledger     portfolio.Ledger // has no periods if the job has no From

	// For each of the ledger's periods, before costs:
	Constant  []float64 // the return less the benchmark's, had the weights of both stayed as at the last rebalance
	Benchmark []float64 // that of the benchmark or index, or NaN; nil without one
	Forecast  []float64 // the last rebalance's Risk
}

// Rebalance is one choice of a portfolio.
type Rebalance struct {
	Decided       time.Time // the close at which it is bought
	First         time.Time // the first period in which it is held; zero if that has not come
	Before, After portfolio.Holdings
	Traded        float64 // bought plus sold
	Risk          float64 // the standard deviation to expect of a period's return less the benchmark's; may be NaN
}

// desk is a Trading placed on a study's rows.
type desk struct {
	Trading
	*prepared
	rows  []int // before which it trades
	end   int   // one past the last row held
	start portfolio.Holdings
	model *jobModel // may be nil
	label string    // for progress and warnings
}

// newDesk checks the schedule, and reads the holdings.
func (j *prepared) newDesk(ctx context.Context, job Job, t Trading) (*desk, error) {
	kind, name := job.Block()
	d := &desk{Trading: t, prepared: j, label: fmt.Sprintf("%s %q", kind, name)}
	dates := j.panel.Dates
	switch err := portfolio.CheckCost(t.Cost); {
	case err != nil:
		return nil, err
	case t.RebalanceEvery < 0:
		return nil, risk.OptionErrorf("rebalance_every", "must be at least 1")
	case !t.From.IsZero():
		c, err := backtest.Schedule{From: t.From, To: t.To}.Resolve(dates)
		if err != nil {
			return nil, err
		}
		d.schedule(c.First, c.End)
	case !t.To.IsZero():
		return nil, risk.OptionErrorf("to", "needs from; without either, the job chooses one portfolio, at the last close")
	default:
		d.rows, d.end = []int{len(dates)}, len(dates)
	}
	if t.Holdings == nil {
		return d, nil
	}
	return d, d.readHoldings(ctx, job)
}

func (d *desk) schedule(first, end int) {
	d.rows, d.end = []int{first}, end
	for row := first + d.RebalanceEvery; d.RebalanceEvery > 0 && row < end; row += d.RebalanceEvery {
		if slices.Contains(d.market().Statuses(row), portfolio.Eligible) { // or else all that is held is frozen
			d.rows = append(d.rows, row)
		}
	}
}

// order is a job's decision at one close.
type order struct {
	target    portfolio.Holdings
	reference portfolio.Holdings // the benchmark's weights, if they are known
	risk      float64
}

// turn is what a job decides on.
type turn struct {
	row      int // the first in which the portfolio will be held
	held     portfolio.Holdings
	statuses []portfolio.Status
	model    *backtest.Issued // nil if the desk has none
	engine   *kernel.Engine
}

// trade asks for a decision at each rebalance, and holds it until the next. benchmark gives the return of each row
// held, in order; it may be nil.
func (d *desk) trade(
	ctx context.Context, o Orchestrator, warn func(string),
	decide func(turn) (order, error), benchmark func(row int) float64,
) (Portfolios, error) {
	market, dates := d.market(), d.panel.Dates
	p, account := Portfolios{Assets: market.Assets}, market.Open(d.start, d.Cost)
	engine := kernel.Config{ISA: kernel.Best(), Threads: o.workers(), Tuning: o.Tuning}.New()
	step := func(row int, model *backtest.Issued) error {
		r := Rebalance{Decided: dates[row-1], Before: account.Held().Clone()}
		order, err := decide(turn{row, r.Before, market.Statuses(row), model, engine})
		if engine.Rest(); err != nil {
			return fmt.Errorf("at the close of %s: %w", data.FormatDate(r.Decided), err)
		}
		r.Traded, r.Risk = account.Rebalance(row, order.target), order.risk
		r.After = account.Held().Clone()
		until := d.end
		if next := len(p.Rebalances) + 1; next < len(d.rows) {
			until = d.rows[next]
		}
		if row < until {
			r.First = dates[row]
		}
		for ; row < until; row++ {
			account.Hold(row)
			against := market.Return(row, order.reference)
			if benchmark != nil {
				if p.Benchmark = append(p.Benchmark, benchmark(row)); len(order.reference.Assets) == 0 {
					against = p.Benchmark[len(p.Benchmark)-1]
				}
			}
			p.Constant, p.Forecast = append(p.Constant, market.Return(row, r.After)-against), append(p.Forecast, r.Risk)
		}
		if p.Rebalances = append(p.Rebalances, r); o.Progress != nil {
			o.Progress(d.label, len(p.Rebalances), len(d.rows))
		}
		return context.Cause(ctx)
	}
	err := d.model.issue(ctx, o, d.rows, warn, step)
	p.Ledger = account.Ledger()
	return p, err
}

var errNothingTrades = errors.New("no asset can be bought: none is listed, in the universe and trading")

// Active returns the given returns less the benchmark's. Without a benchmark it returns them as they are.
func (p *Portfolios) Active(returns []float64) []float64 {
	active := append([]float64{}, returns...)
	for t, r := range p.Benchmark {
		active[t] -= r
	}
	return active
}

// Deviation returns the annualised root mean square of returns, leaving out those that are NaN.
func (p *Portfolios) Deviation(returns []float64) float64 {
	sum, n := 0.0, 0.0
	for _, r := range returns {
		if !math.IsNaN(r) {
			sum, n = sum+r*r, n+1
		}
	}
	return math.Sqrt(sum / n * p.Ledger.PeriodsPerYear)
}

// warnf is for what planning finds.
func (d *desk) warnf(format string, args ...any) {
	d.warnings = append(d.warnings, d.label+": "+fmt.Sprintf(format, args...))
}
