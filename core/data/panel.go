// Package data reads, checks and aligns a study's returns, exposures and industries.
//
// [Load] builds a [Panel] from files, and [NewPanel] from memory. A model sees the exposures through a [View],
// which shows on each date only what was known by its close.
package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Panel is the returns of a set of assets, with their exposures. Once built, any number of goroutines may read it.
type Panel struct {
	Dates          []time.Time   // ascending, in UTC; one for each row of Returns
	Assets         []string      // as the file spells them, in its order
	Returns        kernel.Matrix // periods × assets, with NaN for missing: log returns if the file has prices
	Prices         kernel.Matrix // shaped as Returns, as the file gives them; empty unless they are asked for
	Spans          []risk.Cell   // the returns that cover several periods, by period and then asset
	Kind           Kind          // as declared; Prices and Log give log returns, and the others simple ones
	Unscreened     bool          // every number is to be taken as given
	PeriodsPerYear float64

	Halted Bits // the asset did not trade in the period, by the status file
	Traded Bits // it did, by that file
	Absent Bits // the asset is no member of the universe, as known at the period's close

	Warnings []string  // what was left out or filled in
	Changes  []Change  // the same, item by item
	Readings []Reading // how each block's files were read

	intraday bool      // some day has several periods
	opening  time.Time // the date of the first prices; zero if the file has returns
	blocks   []*block
	series   []series
	fields   []field
	reports  []*Reports
}

// Load reads and checks a study's files. Its errors are [risk.SettingError]s, joined if several blocks have one.
func Load(ctx context.Context, spec Spec) (*Panel, error) {
	ctx = expectReads(ctx, spec.Paths())
	panel, err := loadReturns(ctx, spec.Returns)
	if err != nil {
		return nil, blameFile(err, "returns")
	}
	var errs []error
	for _, b := range spec.Blocks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		errs = append(errs, blameFile(panel.LoadBlock(ctx, b), b.setting()...))
	}
	for _, s := range spec.Series {
		errs = append(errs, blameFile(panel.LoadSeries(ctx, s), "series", s.Name))
	}
	for _, f := range spec.Fields {
		errs = append(errs, blameFile(panel.LoadField(ctx, f), "field", f.Name))
	}
	for _, s := range spec.Statements {
		errs = append(errs, blameFile(panel.LoadStatements(ctx, s), "statements", s.Name))
	}
	if spec.Status != nil {
		errs = append(errs, blameFile(panel.loadStatus(ctx, *spec.Status), "status"))
	}
	if spec.Universe != nil {
		errs = append(errs, blameFile(panel.loadUniverse(ctx, *spec.Universe), "universe"))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return panel, nil
}

// blameFile places err under a block of the study: at the setting that it already blames, or else at the path.
func blameFile(err error, block ...string) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if _, ok := errors.AsType[*risk.SettingError](err); !ok {
		err = risk.Blame(err, "path")
	}
	return risk.Blame(err, block...)
}

// Intraday reports whether some day has several periods.
func (p *Panel) Intraday() bool { return p.intraday }

// MakeSimple turns returns of the panel's kind into simple ones, in place.
func (p *Panel) MakeSimple(returns []float64) {
	if p.Kind.IsLog() {
		for i, r := range returns {
			returns[i] = math.Expm1(r)
		}
	}
}

// Apart returns a panel that shares p's data, and into which a job can load files of its own without changing p.
// Its Readings, Warnings and Changes are those of these files alone.
func (p *Panel) Apart() *Panel {
	own := *p
	own.Readings, own.Warnings, own.Changes = nil, nil, nil
	own.blocks, own.series, own.fields = slices.Clip(p.blocks), slices.Clip(p.series), slices.Clip(p.fields)
	own.reports = slices.Clip(p.reports)
	return &own
}

func (p *Panel) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) { // blocks may share a file
		p.Warnings = append(p.Warnings, warning)
	}
}
