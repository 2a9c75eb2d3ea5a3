package data

import (
	"context"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Field is a file with a number for dates and assets, such as market values, which estimators get as it is given.
type Field struct {
	Name string
	Source
	Column string // the field to read, where there are several for each date and asset
	Lag    int    // calendar days from a row's date until it is published
	MaxAge int    // calendar days from then until a value is missing again; 0 is never
}

// field is a Field on the panel's periods and assets.
type field struct {
	name    string
	values  kernel.Matrix
	renewed Bits // the value became known in that period
}

// LoadField reads a field. In each period an asset has its latest value that is known by the close, or NaN.
// It must not run while p is being read.
func (p *Panel) LoadField(ctx context.Context, spec Field) error {
	if slices.ContainsFunc(p.fields, func(f field) bool { return f.name == spec.Name }) {
		return &risk.SettingError{Err: fmt.Errorf("another field block is named %q; rename one", spec.Name)}
	}
	if spec.Lag < 0 {
		return risk.OptionErrorf("lag", "a lag is a positive number of days")
	}
	r := newReader(spec.Source, spec.Column, "field", spec.Name)
	g, err := r.readGrid(ctx, content{undated: indexOf(p.Assets)})
	if err != nil {
		return err
	}
	p.record(r)
	assets, err := p.matchAssets(g.assets, g.name, "its value is missing")
	if err != nil {
		return err
	}
	values, latest := kernel.NewMatrix(len(p.Dates), len(p.Assets)), slices.Repeat([]float64{math.NaN()}, len(p.Assets))
	known, renewed := p.knownDates(g.name, g.dates, spec.Lag), NewBits(len(p.Dates), len(p.Assets))
	latestRows, row, expired := make([]int, len(p.Assets)), 0, 0
	for t, date := range p.Dates {
		for ; row < len(g.dates) && !known[row].After(date); row++ {
			for column, value := range g.values.Row(row) {
				if asset := assets[column]; asset >= 0 && !math.IsNaN(value) {
					latest[asset], latestRows[asset] = value, row
					renewed.Set(t, asset)
				}
			}
		}
		for ; spec.MaxAge > 0 && expired < row && !known[expired].AddDate(0, 0, spec.MaxAge).After(date); expired++ {
			for asset, latestRow := range latestRows {
				if latestRow == expired {
					latest[asset] = math.NaN()
				}
			}
		}
		copy(values.Row(t), latest)
	}
	p.fields = append(p.fields, field{spec.Name, values, renewed})
	if spec.MaxAge == 0 && p.stopsEarly(known) {
		p.warnf("%s stops on %s, well before the returns do; add rows, or set max_age so that its last values expire",
			g.name, FormatDate(g.dates[len(g.dates)-1]))
	}
	return nil
}

// Field returns the named field, shaped as the returns. Some asset must have a value within the given number of rows.
func (p *Panel) Field(name string, rows int) (kernel.Matrix, error) {
	var known []string
	for _, f := range p.fields {
		if known = append(known, f.name); f.name != name {
			continue
		}
		if !slices.ContainsFunc(f.values.Row(rows-1), func(v float64) bool { return !math.IsNaN(v) }) {
			return kernel.Matrix{}, fmt.Errorf("field %q has no value that is known on %s, the date of the first fit; "+
				"start later, or add earlier rows", name, FormatDate(p.Dates[rows-1]))
		}
		return f.values, nil
	}
	if known == nil {
		return kernel.Matrix{}, fmt.Errorf(`the study has no field %q; add a block such as: `+
			`field %[1]q { path = "values.csv" }`, name)
	}
	return kernel.Matrix{}, fmt.Errorf("no field is named %q; %s", name, near.Hint(name, known))
}

// Fields returns the panel's fields by name, each shaped as the returns.
func (p *Panel) Fields() map[string]kernel.Matrix {
	fields := map[string]kernel.Matrix{}
	for _, f := range p.fields {
		fields[f.name] = f.values
	}
	return fields
}

// Renewed says which of the named field's values became known in their own period. The others are carried forward.
func (p *Panel) Renewed(name string) Bits {
	return p.fields[slices.IndexFunc(p.fields, func(f field) bool { return f.name == name })].renewed
}
