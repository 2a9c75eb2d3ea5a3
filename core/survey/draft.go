package survey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
)

// bestHonestSkill is the rank correlation with later returns from which a draft leaves an exposure out.
// Strong real signals reach 0.1.
const bestHonestSkill = 0.3

// Draft is a first study for some files.
type Draft struct {
	Files  []*data.Profile
	Names  []string // of each file's block; empty for the blocks that take none
	Market string   // the block that adds a column of ones, if any

	Factors     int       // for a statistical model
	Hybrid      bool      // the exposures leave room for hfa and ols
	Statistical int       // for hfa
	Exposures   []string  // the blocks and columns that are safe to use
	Foreseeing  []string  // the columns that evidently hold later returns
	From        time.Time // the first date to score, if exposures start after the usual one
	Warnings    []string  // about what must be mended before the study runs
}

// NewDraft sizes models to the files, of which exactly one must hold prices or returns.
func NewDraft(ctx context.Context, files []*data.Profile) (*Draft, error) {
	panel, err := returnsAmong(files)
	if err != nil {
		return nil, err
	}
	d := &Draft{Files: slices.Clone(files), Names: make([]string, len(files))}
	fundamental, known := 0, 0 // known is the first period that has rows of every block
	for i, f := range files {
		if !isBlock(f) {
			continue
		}
		name := data.Stem(f.Path)
		for slices.Contains(d.Names, name) {
			name += "_2"
		}
		first, foreseeing, err := tryBlock(ctx, *panel, f, name)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			d.Warnings = append(d.Warnings, "mend this before the study can run: "+err.Error())
		}
		d.Names[i], known = name, max(known, first)
		if f.Role == data.ExposuresRole && d.Market == "" && !slices.ContainsFunc(files, hasMarket) {
			d.Market = name
		}
		d.allow(name, f.Numbers, foreseeing)
		fundamental += len(f.Numbers) - len(foreseeing) + len(f.Labels)
	}
	assets, periods := len(panel.Assets), len(panel.Dates)
	// A factor takes several assets, and several periods of the first fit, to estimate.
	d.Factors = min(10, max(1, min(assets/5, periods/10)), assets-1)
	room := assets - 2 - fundamental // beside the market
	d.Hybrid, d.Statistical = fundamental > 0 && room >= 0 && known+1 < periods, max(0, min(5, d.Factors, room/2))
	if usual, err := (backtest.Schedule{}).Resolve(panel.Dates); err == nil && d.Hybrid && known >= usual.First {
		d.From = panel.Dates[known+1]
	}
	return d, nil
}

func isBlock(f *data.Profile) bool {
	return f.Role == data.ExposuresRole || f.Role == data.IndustriesRole
}

func hasMarket(f *data.Profile) bool { return slices.Contains(f.Numbers, "market") }

func returnsAmong(files []*data.Profile) (*data.Panel, error) {
	single := map[data.Role]*data.Profile{}
	for _, f := range files {
		if other := single[f.Role]; other != nil && !isBlock(f) {
			return nil, fmt.Errorf("both %s and %s would be the %s block; name one, or else their folder "+
				"or a quoted glob if they belong together", other.Path, f.Path, f.Role)
		}
		single[f.Role] = f
	}
	if single[data.ReturnsRole] == nil {
		return nil, errors.New("none of the files evidently holds prices or returns; see how hyfa inspect reads them")
	}
	return single[data.ReturnsRole].Panel, nil
}

// tryBlock joins a file to a copy of the returns. It returns the first period in which a row is known,
// or the number of periods if there is none, and the columns that foresee returns.
func tryBlock(ctx context.Context, panel data.Panel, f *data.Profile, name string) (int, []string, error) {
	block := data.Block{
		Name: name, Source: f.Source, Column: f.Column, Industries: f.Role == data.IndustriesRole, Standardize: data.Rank,
	}
	block.AssetColumn = "" // matching them with the returns finds the assets best
	if err := panel.LoadBlock(ctx, block); err != nil {
		return 0, nil, err
	}
	view, err := panel.Columns(nil)
	if err != nil {
		return 0, nil, err
	}
	first := sort.Search(len(panel.Dates), func(period int) bool {
		_, err := view.At(period)
		return err == nil
	})
	var foreseeing []string
	for _, f := range view.Foresight(bestHonestSkill) {
		foreseeing = append(foreseeing, f.Name)
	}
	return first, foreseeing, nil
}

// allow lets models use a block, or else those of its columns that foresee nothing.
func (d *Draft) allow(block string, columns, foreseeing []string) {
	if d.Foreseeing = append(d.Foreseeing, foreseeing...); len(foreseeing) == 0 {
		d.Exposures = append(d.Exposures, block)
		return
	}
	if block == d.Market {
		columns = slices.Concat([]string{"market"}, columns)
	}
	for _, column := range columns {
		if !slices.Contains(foreseeing, column) {
			d.Exposures = append(d.Exposures, block+"."+column)
		}
	}
}
