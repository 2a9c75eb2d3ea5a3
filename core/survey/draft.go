package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
)

const (
	// bestHonestSkill is the rank correlation with later returns from which a draft leaves an exposure out.
	// Strong real signals reach 0.1.
	bestHonestSkill = 0.3

	// A first backtest scores about this many returns, but no fewer periods than these.
	scoredReturns, fewestScored = 75_000, 60

	// A job is drafted only if there are this many assets, and this many periods to work on.
	fewestAssets, fewestPeriods = 25, 24
)

// Draft is a first study for some files.
type Draft struct {
	Blocks  []Block  // the returns first
	LeftOut []string // the files that fit no block, each with the reason

	Factors     int      // for a statistical model
	Hybrid      bool     // the exposures leave room for hfa and ols
	Statistical int      // for hfa
	Exposures   []string // the blocks and columns that are safe to use
	Foreseeing  []string // the columns that evidently hold later returns

	From       time.Time // the first date to score, unless that is the usual one
	Shortened  bool      // From only saves time; otherwise the exposures start just before it
	FactorTest bool      // there is enough to test the exposures on
	Index      *Index    // nil if no series is one

	panel *data.Panel // with every block joined to it
}

// NewDraft finds each file's role, and sizes models and jobs to the data. A folder or glob is one table if it can be,
// and otherwise stands for its files. The settings are those of the first path.
func NewDraft(ctx context.Context, paths []string, settings data.Returns) (*Draft, error) {
	files := probeAll(ctx, paths, settings)
	at, err := findReturns(files)
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	d := &Draft{Blocks: []Block{{Profile: *files[at].Profile}}, panel: files[at].Panel}
	d.placeBeside(ctx, files[at])
	files = slices.Delete(files, at, at+1)
	// Of two files with the same exposures, the dated one must win: the other may know the future.
	undated := func(f file) int {
		if f.Role == data.ExposuresRole && f.Layout == data.Static {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(files, func(a, b file) int { return undated(a) - undated(b) })
	for _, f := range files {
		if err := d.place(ctx, f); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil, err
		} else if err != nil {
			d.LeftOut = append(d.LeftOut, fmt.Sprintf("%s is left out: %v", f.Path, err))
		}
	}
	d.findIndex()
	return d, d.size()
}

// size chooses the models' factors and the dates.
func (d *Draft) size() error {
	hasMarket := func(b Block) bool { return slices.Contains(b.Numbers, "market") }
	if b := d.first(data.ExposuresRole); b != nil && !slices.ContainsFunc(d.Blocks, hasMarket) {
		b.Market = true
	}
	assets, periods := len(d.panel.Assets), len(d.panel.Dates)
	fundamental, styles, known := 0, 0, 0 // known is the first period that has rows of every block
	for _, b := range d.Blocks {
		if b.Role != data.ExposuresRole && b.Role != data.IndustriesRole {
			continue
		}
		view, err := d.panel.Columns([]string{b.Name})
		if err != nil {
			return err
		}
		known = max(known, sort.Search(periods, func(period int) bool {
			_, err := view.At(period)
			return err == nil
		}))
		foreseeing := d.allow(b, view)
		if styles += len(b.Numbers) - foreseeing; b.Role == data.IndustriesRole {
			if last, err := view.At(periods - 1); err == nil {
				fundamental += len(last.Candidates[0].Columns)
			}
		}
	}
	fundamental += styles
	// A factor takes several assets, and several periods of the first fit, to estimate.
	d.Factors = min(10, max(1, min(assets/5, periods/10)), assets-1)
	room := assets - 2 - fundamental // beside the market
	d.Hybrid, d.Statistical = fundamental > 0 && room >= 0 && known+1 < periods, max(0, min(5, d.Factors, room/2))
	d.FactorTest = styles > 0 && assets >= fewestAssets && periods-known > fewestPeriods
	d.schedule(known)
	return nil
}

// schedule starts the backtest once the exposures are known, and late enough for a quick first run.
func (d *Draft) schedule(known int) {
	dates := d.panel.Dates
	usual, err := (backtest.Schedule{}).Resolve(dates)
	if err != nil {
		return // running the study says that there are too few periods
	}
	first, quick := usual.First, len(dates)-max(scoredReturns/len(d.panel.Assets), fewestScored)
	if known >= first && known+1 < len(dates) {
		first, d.From = known+1, dates[known+1]
	}
	if quick > first {
		d.From, d.Shortened = dates[quick], true
	}
}

// allow lets models use a block, or else those of its columns that foresee nothing, and counts the others.
func (d *Draft) allow(b Block, view *data.View) int {
	var foreseeing []string
	for _, f := range view.Foresight(bestHonestSkill) {
		foreseeing = append(foreseeing, f.Name)
	}
	if d.Foreseeing = append(d.Foreseeing, foreseeing...); len(foreseeing) == 0 {
		d.Exposures = append(d.Exposures, b.Name)
		return 0
	}
	if b.Market {
		d.Exposures = append(d.Exposures, b.Name+".market")
	}
	for _, column := range b.Numbers {
		if !slices.Contains(foreseeing, column) {
			d.Exposures = append(d.Exposures, b.Name+"."+column)
		}
	}
	return len(foreseeing)
}
