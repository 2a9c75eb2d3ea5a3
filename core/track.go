package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/track"
)

// Track is the job that follows an index with a few assets. Its outcome is a *Tracked.
type Track struct {
	Name  string
	Index data.Series // an empty Kind is that of the returns
	Trading

	Names                int     // at most
	MinWeight, MaxWeight float64 // of the names that are held; 0 is none

	Method track.Method
	Model  string // one of the study's, for the default method; without one, it fits its own
	Window int    // the latest periods to learn from; 0 is all
	Seed   uint64
}

// Tracked is the outcome of a Track.
type Tracked struct {
	Job Track // with its defaults filled in
	Portfolios
	Details map[string]float64 // what the method chose on the way to the last portfolio
}

// Block implements Job.
func (job Track) Block() (kind, name string) { return "track", job.Name }

func (job Track) sources() []data.Source {
	if job.Holdings != nil {
		return []data.Source{job.Index.Source, job.Holdings.Source}
	}
	return []data.Source{job.Index.Source}
}

// tracker is a planned Track.
type tracker struct {
	*desk
	outcome Tracked
	index   []float64 // for each of the panel's rows
	itself  int       // the asset that is the index's own column, or −1
	groups  data.Groups
}

func (job Track) plan(ctx context.Context, o Orchestrator, j *prepared) (work, error) {
	job.Method, job.Index.Kind = cmp.Or(job.Method, track.Model), cmp.Or(job.Index.Kind, j.panel.Kind)
	d, deskErr := j.newDesk(ctx, job, job.Trading)
	index, read, indexErr := j.panel.ReadIndex(ctx, job.Index, "index")
	if err := errors.Join(job.check(), deskErr, indexErr); err != nil {
		return nil, err
	}
	read.Readings[0].Block = "track." + job.Name + ".index"
	j.absorb(read)
	k := &tracker{desk: d, outcome: Tracked{Job: job}, index: index, groups: j.panel.Groups()}
	k.itself = k.findItself(append([]string{job.Index.Column}, read.Readings[0].Header...))
	err := k.fitScheduleToIndex()
	if err == nil && job.Model != "" {
		err = d.useModel(ctx, o, job.Model)
	}
	return func(ctx context.Context, warn func(string)) (_ any, err error) {
		k.outcome.Portfolios, err = d.trade(ctx, o, warn,
			func(t turn) (order, error) { return k.decide(ctx, t) }, func(row int) float64 { return index[row] })
		return &k.outcome, err
	}, err
}

func (job Track) check() error {
	switch {
	case job.Model != "" && job.Method != track.Model:
		return risk.OptionErrorf("model", "method %q uses no risk model", job.Method)
	case job.Window < 0:
		return risk.OptionErrorf("window", "must be at least 1")
	}
	return job.problem().Check()
}

func (job Track) problem() track.Problem {
	return track.Problem{
		Names: job.Names, MinWeight: job.MinWeight, MaxWeight: job.MaxWeight,
		Cost: job.Cost, Horizon: job.RebalanceEvery, Seed: job.Seed,
	}
}

// findItself finds the index among the assets, as when one file has both. Its name alone would not do, since
// a stock and an index may share a code.
func (k *tracker) findItself(headings []string) int {
	const rounding = 1e-6
	for _, asset := range k.panel.Locate(headings) {
		alike, unlike := 0, 0
		for row := 0; row < k.rows[0] && asset >= 0 && unlike == 0; row++ {
			if gap := math.Abs(k.market().Returns.At(row, asset) - k.index[row]); gap > rounding {
				unlike++
			} else if !math.IsNaN(gap) {
				alike++
			}
		}
		if alike > 0 && unlike == 0 {
			k.warnf("%s is the index itself, so it is not bought", k.panel.Assets[asset])
			return asset
		}
	}
	return -1
}

// fitScheduleToIndex ends the job with the index, and refuses an index that it could not learn from.
func (k *tracker) fitScheduleToIndex() error {
	const fewest = 10 // periods to learn from
	dates, first, path := k.panel.Dates, k.rows[0], k.outcome.Job.Index.Path
	end := k.end
	for end > 0 && math.IsNaN(k.index[end-1]) {
		end--
	}
	switch learnt := countKnown(k.index[k.firstLearnt(first):first]); {
	case learnt < fewest:
		return risk.Blame(fmt.Errorf("%s has %d returns to learn from by the close of %s, and at least %d are needed",
			path, learnt, data.FormatDate(dates[first-1]), fewest), "index", "path")
	case end <= first && !k.From.IsZero():
		return risk.OptionErrorf("from", "%s has no return from then on; its last is dated %s",
			path, data.FormatDate(dates[end-1]))
	case end < k.end && k.From.IsZero():
		k.warnf("%s ends on %s, so later returns teach nothing about it", path, data.FormatDate(dates[end-1]))
	case end < k.end:
		k.warnf("%s ends on %s, and so does the job", path, data.FormatDate(dates[end-1]))
		k.schedule(first, end)
	}
	if missing := k.end - first - countKnown(k.index[first:k.end]); missing > 0 {
		k.warnf("%s has no return for %d of the periods held, which the tracking error leaves out", path, missing)
	}
	return nil
}

func countKnown(returns []float64) int {
	return len(slices.DeleteFunc(slices.Clone(returns), math.IsNaN))
}

// firstLearnt returns the first row that a trade before the given one learns from.
func (k *tracker) firstLearnt(row int) int {
	job := k.outcome.Job
	return max(row-cmp.Or(job.Window, row), job.Method.FirstRead(k.index[:row]))
}

func (k *tracker) decide(ctx context.Context, t turn) (order, error) {
	job, first := k.outcome.Job, k.firstLearnt(t.row)
	p, assets := job.problem(), []int(nil)
	for asset, status := range t.statuses {
		frozen := status == portfolio.Halted && t.held.Of(asset) != 0
		if w := t.held.Of(asset); frozen && w < 0 {
			return order{}, fmt.Errorf("the short position in %s is halted, and the job holds only long ones",
				k.panel.Assets[asset])
		}
		if frozen || status == portfolio.Eligible && asset != k.itself && (t.model == nil || t.model.Covers(asset)) {
			assets, p.Frozen = append(assets, asset), append(p.Frozen, frozen)
		}
	}
	if !slices.Contains(p.Frozen, false) {
		return order{}, errNothingTrades
	}
	p.Returns, p.Index = k.tape.Known(k.panel, first, t.row, assets), k.index[first:t.row]
	k.panel.MakeSimple(p.Returns.Data)
	p.Held, p.Industries, p.PeriodsPerYear = t.held.On(assets), k.groups.At(t.row-1, assets), k.panel.PeriodsPerYear
	for i, w := range p.Held {
		p.Held[i] = min(max(w, 0), 1) // what lies beyond is traded away whatever is chosen
	}
	if t.model != nil {
		p.Risk = t.model.Over(assets)
	}
	solution, err := track.Solve(ctx, t.engine, job.Method, p)
	if err != nil {
		return order{}, err
	}
	k.outcome.Details = solution.Details
	return order{target: portfolio.Hold(assets, solution.Weights), risk: solution.Forecast}, nil
}
