package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Series is a file of observed returns or prices that belong to no asset: factors, an index or a risk-free rate.
type Series struct {
	Name string
	Source
	Column string // the only column to read, or the field of a vendor's file
	Kind   Kind
}

// series is one column of a Series, with a return for each of the panel's periods. NaN is uncovered.
type series struct {
	block, column string
	returns       []float64
	from, to      time.Time // of the file's values
}

// LoadSeries reads a block of series, and compounds each over the panel's periods, into the panel's kind of return.
// It must not run while p is being read.
func (p *Panel) LoadSeries(ctx context.Context, spec Series) error {
	if err := spec.Kind.check(); err != nil {
		return risk.Blame(err, "kind")
	}
	if slices.ContainsFunc(p.series, func(s series) bool { return s.block == spec.Name }) {
		return &risk.SettingError{Err: fmt.Errorf("another series block is named %q; rename one", spec.Name)}
	}
	r := newReader(spec.Source, spec.Column, "series", spec.Name)
	g, err := r.readGrid(ctx, spec.Kind.content())
	if err != nil {
		return err
	}
	p.record(r)
	if g.periodsPerYear < p.PeriodsPerYear/2 && g.periodsPerYear < newCalendar(p.Dates).periodsPerYear()/2 {
		return fmt.Errorf("%s has about %.0f rows a year, and the returns have %.0f; a series needs a row for "+
			"every period", g.name, g.periodsPerYear, p.PeriodsPerYear)
	}
	if given := g.panel(); !looksLikeRates(g, spec.Kind) {
		err = given.checkKind(spec.Kind, g.origin)
		p.Warnings = append(p.Warnings, given.Warnings...)
	}
	for column := 0; err == nil && column < len(g.assets); column++ {
		var own track
		if own, err = newTrack(g, column, spec.Kind, p.Kind.IsLog()); err == nil {
			p.series = append(p.series, series{
				spec.Name, g.assets[column], own.over(p, g), own.dates[0], own.dates[len(own.dates)-1],
			})
		}
	}
	return err
}

// looksLikeRates is true of a risk-free return, which is positive and steady as prices are, but small.
func looksLikeRates(g *grid, kind Kind) bool {
	highest := 1 / g.periodsPerYear // 100% a year
	if kind == Percent {
		highest *= 100
	}
	return kind != Prices && !slices.ContainsFunc(g.values.Data, func(v float64) bool { return v < 0 || v > highest })
}

// Series returns the named series, which must cover the periods first, …, end−1. Other periods may be NaN,
// and so may the very first, which prices that start on the same date as the returns cannot give.
// The name is a column's, block.column, or that of a block with one column.
func (p *Panel) Series(name string, first, end int) ([]float64, error) {
	var found []series
	var known, inFull []string
	for _, s := range p.series {
		if name == s.column || name == s.block || name == s.block+"."+s.column {
			found, inFull = append(found, s), append(inFull, s.block+"."+s.column)
		}
		known = append(known, s.block, s.column)
	}
	switch {
	case len(p.series) == 0:
		return nil, fmt.Errorf(`the study has no series %q; add a series block, with a path and a kind`, name)
	case len(found) == 0:
		return nil, fmt.Errorf("no series is named %q; %s", name, near.Hint(name, unique(known)))
	case len(found) > 1:
		return nil, fmt.Errorf("%q stands for several series; name one: %s", name, near.List(inFull))
	}
	s := found[0]
	var uncovered []string
	for t := max(first, 1); t < end; t++ {
		if math.IsNaN(s.returns[t]) {
			uncovered = append(uncovered, FormatDate(p.Dates[t]))
		}
	}
	if uncovered != nil {
		return nil, fmt.Errorf("series %q, whose values run from %s to %s, has no return for %s that the model reads "+
			"(%s); extend it, or keep the model to its dates with window, and to or --date",
			name, FormatDate(s.from), FormatDate(s.to), counted(len(uncovered), "period"), someOf(uncovered))
	}
	return s.returns, nil
}

// SeriesNames returns every name that [Panel.Series] knows.
func (p *Panel) SeriesNames() (names []string) {
	for _, s := range p.series {
		names = append(names, s.block, s.column, s.block+"."+s.column)
	}
	return unique(names)
}
