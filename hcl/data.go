package hcl

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
)

// exposureBlocks share their names with characteristics, because a model's list of exposures may hold any.
const exposureBlocks = "exposures or industries block"

var returnsKind = oneOf(data.Prices, data.Simple, data.Log, data.Percent)

func (d *decoder) returns(b *block) {
	returns, screen := &d.Study.Data.Returns, true
	b.read(append(d.source(&returns.Source, &returns.Column),
		required("kind", &returns.Kind, returnsKind),
		optional("screen", &screen, boolean),
		optional("periods_per_year", &returns.PeriodsPerYear, positive),
	))
	returns.Unscreened = !screen
}

func (d *decoder) exposures(b *block) {
	var exposures data.Block
	d.dataBlock(b, &exposures,
		optional("standardize", &exposures.Standardize, standardize),
		optional("market", &exposures.Market, boolean),
	)
}

func (d *decoder) industries(b *block) {
	d.dataBlock(b, &data.Block{Industries: true})
}

func (d *decoder) series(b *block) {
	series := data.Series{Name: b.label}
	d.declare("series block", b.label, b.header)
	b.read(append(d.source(&series.Source, &series.Column), required("kind", &series.Kind, returnsKind)))
	d.Study.Data.Series = append(d.Study.Data.Series, series)
}

func (d *decoder) field(b *block) {
	field := data.Field{Name: b.label}
	d.declare("field block", b.label, b.header)
	b.read(append(d.source(&field.Source, &field.Column),
		optional("lag", &field.Lag, whole(0)), optional("max_age", &field.MaxAge, whole(1))))
	d.Study.Data.Fields = append(d.Study.Data.Fields, field)
}

// flags returns the decoder of a status or universe block.
func (d *decoder) flags(dst **data.Flags) func(*block) {
	return func(b *block) {
		flags := &data.Flags{}
		b.read(d.source(&flags.Source, &flags.Column))
		*dst = flags
	}
}

func (d *decoder) dataBlock(b *block, dst *data.Block, settings ...setting) {
	d.declare(exposureBlocks, b.label, b.header)
	dst.Name = b.label
	settings = append(settings, optional("lag", &dst.Lag, whole(0)))
	b.read(append(d.source(&dst.Source, &dst.Column), settings...))
	d.Study.Data.Blocks = append(d.Study.Data.Blocks, *dst)
}

// source returns the settings of a block that names a data file with dates and assets.
func (d *decoder) source(dst *data.Source, column *string) []setting {
	return append(d.fileSettings(dst),
		optional("column", column, identifier),
		optional("date_column", &dst.DateColumn, identifier),
		optional("row_labels", &dst.RowLabels, d.dataPath),
		optional("column_labels", &dst.ColumnLabels, d.dataPath),
	)
}

// fileSettings returns those that every data file takes.
func (d *decoder) fileSettings(dst *data.Source) []setting {
	return []setting{
		required("path", &dst.Path, d.dataPath),
		optional("encoding", &dst.Encoding, identifier),
		optional("date_format", &dst.DateFormat, identifier),
		optional("decimal", &dst.Decimal, identifier),
		optional("sheet", &dst.Sheet, identifier),
		optional("table", &dst.Table, whole(1)),
		optional("asset_column", &dst.AssetColumn, identifier),
	}
}

func (d *decoder) dataPath(value cty.Value) (string, error) {
	name, err := fileName(value)
	return relativeTo(d.folder, name), err
}

func relativeTo(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func standardize(value cty.Value) (data.Standardize, error) {
	switch {
	case value.RawEquals(cty.True):
		return data.ZScore, nil
	case value.RawEquals(cty.False):
		return data.AsGiven, nil
	case value.RawEquals(cty.StringVal("rank")):
		return data.Rank, nil
	}
	return 0, mismatch(`true, false or "rank"`, value)
}

func (d *decoder) statements(b *block) {
	statements := data.Statements{Name: b.label}
	d.declare("statements block", b.label, b.header)
	b.read(append(d.fileSettings(&statements.Source),
		optional("period_column", &statements.PeriodColumn, identifier),
		optional("announced_column", &statements.AnnouncedColumn, identifier),
		optional("lag", &statements.Lag, whole(0)),
		optional("safe_lag", &statements.SafeLag, daysByQuarter),
		optional("flows", &statements.Flows, oneOf(data.YearToDate, data.SingleQuarter, data.TrailingYear)),
		optional("year_end", &statements.YearEnd, whole(1)),
	))
	d.Study.Data.Statements = append(d.Study.Data.Statements, statements)
}

// daysByQuarter reads one number for all fiscal quarters, or one for each.
func daysByQuarter(value cty.Value) ([4]int, error) {
	if !isSequence(value) {
		n, err := whole(1)(value)
		return [4]int{n, n, n, n}, err
	}
	days, err := listOf(whole(1))(value)
	if err != nil || len(days) != 4 {
		return [4]int{}, cmp.Or(err, errors.New("must be a number of days, or a list with one for each of the 4 quarters"))
	}
	return [4]int(days), nil
}
