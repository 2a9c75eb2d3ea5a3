package core

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// positions are a job's file of weights or expected returns, on the study's assets and rows.
type positions struct {
	path      string
	dated     bool
	snapshots []data.Matched
	rows      []int // the first that may know each; 0 for an undated file
}

// readPositions reads the file of one of a job's inner blocks, and blames that block.
func (j *prepared) readPositions(
	job Job, block string, read func(block ...string) (*data.PositionFile, error),
) (positions, error) {
	file, err := read(block)
	if err != nil {
		return positions{}, err
	}
	p := positions{path: file.Reading.Path, dated: !file.Snapshots[0].Date.IsZero()}
	if p.snapshots, err = file.Match(j.panel.Assets, "the file of returns"); err != nil {
		return p, risk.Blame(err, block, "path")
	}
	last := j.panel.Dates[len(j.panel.Dates)-1]
	for _, s := range p.snapshots {
		row := backtest.RowsThrough(j.panel.Dates, s.Date)
		if s.Date.After(last) {
			row++ // no close of the study knows it
		}
		p.rows = append(p.rows, row)
	}
	kind, name := job.Block()
	file.Reading.Block = strings.Join([]string{kind, name, block}, ".")
	j.absorb(&data.Panel{Readings: []data.Reading{file.Reading}, Warnings: file.Warnings, Changes: file.Changes})
	return p, nil
}

func (j *prepared) readWeights(ctx context.Context, job Job, block string, spec data.Weights) (positions, error) {
	spec.Among = j.panel.Assets
	return j.readPositions(job, block, func(block ...string) (*data.PositionFile, error) {
		return data.ReadWeights(ctx, spec, block...)
	})
}

// latest returns the index of the last snapshot that is known before a row, or −1.
func (p positions) latest(row int) (k int) {
	for k < len(p.rows) && p.rows[k] <= row {
		k++
	}
	return k - 1
}

// checkKnown refuses a file that starts after the desk's first trade.
func (d *desk) checkKnown(p positions, block string) error {
	if p.latest(d.rows[0]) >= 0 {
		return nil
	}
	return risk.Blame(fmt.Errorf("%s starts on %s, so none of it is known at the first trade, at the close of %s",
		p.path, data.FormatDate(p.snapshots[0].Date), data.FormatDate(d.panel.Dates[d.rows[0]-1])), block, "path")
}

// follow returns the weights as they drift from each date of the file to the next. Undated ones stay as they are.
func (p positions) follow(market *portfolio.Market) *portfolio.Follower {
	snapshots := make([]portfolio.Snapshot, len(p.snapshots))
	for k, s := range p.snapshots {
		snapshots[k] = portfolio.Snapshot{Row: p.rows[k], Holdings: portfolio.Hold(s.Assets, s.Values)}
	}
	if !p.dated {
		return market.FollowFixed(snapshots[0].Holdings)
	}
	return market.Follow(snapshots)
}

// readHoldings finds what the desk starts with. It refuses what it would have to drop.
func (d *desk) readHoldings(ctx context.Context, job Job) error {
	const block = "holdings"
	p, err := d.readWeights(ctx, job, block, *d.Holdings)
	if err != nil {
		return err
	}
	first := d.rows[0]
	if d.From.IsZero() { // this morning's statement is newer than the last close
		p.rows[len(p.rows)-1] = min(p.rows[len(p.rows)-1], first)
	}
	if err := d.checkKnown(p, block); err != nil {
		return err
	}
	if lost := p.snapshots[p.latest(first)].Uncovered; len(lost.Assets) > 0 {
		return risk.Blame(fmt.Errorf("%s holds %.3g%% in %s, which the file of returns lacks; add their returns, "+
			"or remove their lines to count them as cash", p.path, 100*lost.Gross(), near.List(lost.Assets)),
			block, "path")
	}
	d.start = p.follow(d.market()).At(first).Clone()
	for i, asset := range d.start.Assets {
		if d.market().Statuses(first)[asset] == portfolio.Unlisted {
			d.warnf("%s holds %.3g%% in %s, which is not listed at the close of %s and counts as cash",
				p.path, 100*d.start.Weights[i], d.panel.Assets[asset], data.FormatDate(d.panel.Dates[first-1]))
		}
	}
	return nil
}

// benchmark follows a file of weights through a job. What is uncovered is spread over the rest.
type benchmark struct {
	positions
	market   *portfolio.Market
	follower *portfolio.Follower

	mostUncovered float64
}

func newBenchmark(p positions, market *portfolio.Market) *benchmark {
	b := &benchmark{positions: p, market: market}
	b.snapshots = append([]data.Matched{}, p.snapshots...)
	for k, s := range b.snapshots {
		known, lost := 0.0, 0.0
		for _, w := range s.Values {
			known += w
		}
		for _, w := range s.Uncovered.Values {
			lost += w
		}
		if known > 0 && lost > 0 {
			b.snapshots[k].Values = make([]float64, len(s.Values))
			for i, w := range s.Values {
				b.snapshots[k].Values[i] = w * (1 + lost/known)
			}
		}
	}
	b.follower = b.follow(market)
	return b
}

// covered returns the weights before a row, among the assets that have a forecast.
func (b *benchmark) covered(t turn) (portfolio.Holdings, error) {
	weights, dropped := b.follower.At(t.row).Among(func(asset int) bool {
		return t.statuses[asset] != portfolio.Unlisted && t.model.Covers(asset)
	})
	if len(weights.Assets) == 0 {
		return weights, errors.New("the model covers none of the benchmark")
	}
	lost := b.snapshots[b.latest(t.row)].Uncovered.Gross()
	b.mostUncovered = max(b.mostUncovered, lost+dropped*(1-lost))
	return weights, nil
}

func (b *benchmark) earned(row int) float64 {
	statuses := b.market.Statuses(row)
	weights, _ := b.follower.At(row).Among(func(asset int) bool { return statuses[asset] != portfolio.Unlisted })
	return b.market.Return(row, weights)
}
