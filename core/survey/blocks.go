package survey

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/data"
)

// The roles that show only beside the returns.
const (
	SeriesRole     data.Role = "series"
	FieldRole      data.Role = "field"
	StatementsRole data.Role = "statements"
)

// Block is a data block of a draft.
type Block struct {
	data.Profile
	Name   string // empty for the blocks that take none
	Market bool   // it adds a column of ones
}

// place gives a file the block that it belongs in, and joins it to the panel, or says why it fits none.
func (d *Draft) place(ctx context.Context, f file) error {
	b := Block{Profile: *f.Profile}
	switch {
	case f.err != nil: // a ratio such as P/E passes for no kind of returns
		if b.Role = FieldRole; d.join(ctx, b) != nil {
			return f.err
		}
		return nil
	case f.Role == data.StatusRole || f.Role == data.UniverseRole:
		if other := d.first(f.Role); other != nil {
			return fmt.Errorf("%s is already the %s block", other.Path, f.Role)
		}
		d.Blocks = append(d.Blocks, b)
		return nil
	case f.Role == data.ExposuresRole:
		// Statements are tried first: as exposures, they would count before they were announced.
		statements := Block{Role: StatementsRole, Source: f.Source}
		if statements.DateColumn, statements.AssetColumn = "", ""; d.join(ctx, statements) == nil {
			return nil
		}
	case f.Role == data.IndustriesRole:
	case !overlap(f.Panel, d.panel):
		return errors.New("its dates are not those of the returns")
	case !f.isAbout(d.panel):
		b.Role = SeriesRole
	case f.namesReturns() && f.Panel.Kind != data.Prices || f.Path == d.first(data.ReturnsRole).Path:
		return fmt.Errorf("the returns are already those of %s", d.first(data.ReturnsRole).Path)
	default:
		b.Role = FieldRole
	}
	return d.join(ctx, b)
}

// placeBeside gives blocks to the exposures and industries that a long table has beside its returns.
func (d *Draft) placeBeside(ctx context.Context, returns file) {
	if !returns.declared || returns.Layout != data.Long {
		return
	}
	f := probe(ctx, data.Returns{Source: returns.Source}, data.Source{})
	if f.Role == data.ExposuresRole && len(f.Numbers) > 1 {
		_ = d.join(ctx, Block{Profile: *f.Profile}) // nobody asked for them, so their absence needs no word
		_ = d.join(ctx, Block{Role: data.IndustriesRole, Source: f.Source})
	}
}

// join names a block, and adds it if the panel takes it.
func (d *Draft) join(ctx context.Context, b Block) (err error) {
	stem := data.Stem(b.Path)
	b.Name = stem
	for n := 2; slices.ContainsFunc(d.Blocks, func(other Block) bool { return other.Name == b.Name }); n++ {
		b.Name = fmt.Sprintf("%s_%d", stem, n)
	}
	trial := d.panel.Apart()
	switch b.Role {
	case SeriesRole:
		err = trial.LoadSeries(ctx, data.Series{Name: b.Name, Source: b.Source, Column: b.Column, Kind: b.Panel.Kind})
	case FieldRole:
		err = trial.LoadField(ctx, data.Field{Name: b.Name, Source: b.Source, Column: b.Column})
	case StatementsRole:
		err = trial.LoadStatements(ctx, data.Statements{Name: b.Name, Source: b.Source})
	default:
		b.AssetColumn = "" // matching them with the returns finds the assets best
		err = trial.LoadBlock(ctx, data.Block{
			Name: b.Name, Source: b.Source, Column: b.Column,
			Industries: b.Role == data.IndustriesRole, Standardize: data.Rank,
		})
	}
	if err == nil {
		d.panel, d.Blocks = trial, append(d.Blocks, b)
	}
	return err
}

// first returns the first block of a role, or nil.
func (d *Draft) first(role data.Role) *Block {
	if at := slices.IndexFunc(d.Blocks, func(b Block) bool { return b.Role == role }); at >= 0 {
		return &d.Blocks[at]
	}
	return nil
}
