package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// piece is what one file gives to a grid. It is a grid itself, unless it is long: then it has a single column of
// values, and its dates, as stamped, and its assets are those that its rows refer to.
type piece struct {
	grid
	dateCodes, assetCodes []int32 // if it is long, each row's index in dates and in assets
}

func (p *piece) isLong() bool { return p.assetCodes != nil }

// locate returns the index of a row's date, and of the asset of its first value.
func (p *piece) locate(row int) (date, firstAsset int) {
	if p.isLong() {
		return int(p.dateCodes[row]), int(p.assetCodes[row])
	}
	return row, 0
}

// keys returns a row's date, and the asset of each of its values.
func (p *piece) keys(row int) (time.Time, []string) {
	date, firstAsset := p.locate(row)
	return p.dates[date], p.assets[firstAsset:][:p.values.Cols]
}

// isIntraday goes by one asset, since the daily closes of several exchanges are stamped with several times.
func (p *piece) isIntraday() bool {
	if !p.isLong() {
		return p.intraday
	}
	var stamps []time.Time
	for row, asset := range p.assetCodes {
		if asset == 0 {
			stamps = append(stamps, p.dates[p.dateCodes[row]])
		}
	}
	return newCalendar(stamps).isIntraday()
}

// rowStamps are the dates of a file's rows, as stamped.
type rowStamps = table.Coded[time.Time]

// readPiece recognises the file's layout, and reads the wanted field.
func (f *fileReader) readPiece(ctx context.Context, want content) (*piece, error) {
	if want.undated != nil && f.dateColumn < 0 {
		return f.readUndated(ctx, want.undated)
	}
	f.dateColumn = max(0, f.dateColumn)
	stamps, err := f.file.CodedDates(f.dateColumn)
	if err != nil {
		return nil, err
	}
	if f.file.Upper != nil {
		return f.readStacked(ctx, want, stamps)
	}
	assetColumn, err := f.findOwnerColumn(stamps)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(f.file, f.dateColumn, assetColumn)
	if err != nil {
		return nil, err
	}
	if assetColumn >= 0 {
		return f.readLong(ctx, want, stamps, assetColumn, columns)
	}
	names := pick(f.Header, columns)
	if fields := namesFields(names); fields || f.Column != "" || f.many && len(columns) == 1 {
		column, err := f.chooseColumn(want, columns)
		if err != nil {
			return nil, err
		}
		asset := f.Header[column]
		if f.Layout = Wide; fields || f.many {
			f.Layout, asset = OneAsset, Stem(f.file.Path)
		}
		return f.readColumns(ctx, want, stamps, []int{column}, []string{asset})
	}
	f.Layout = Wide
	if columns = f.numberColumns(columns, want.unit); len(columns) == 0 {
		return nil, fmt.Errorf("%s has no column of numbers; it needs one for each asset", f.file.Path)
	}
	return f.readColumns(ctx, want, stamps, columns, pick(f.Header, columns))
}

// findOwnerColumn returns the column that names each row's asset, or −1 if the table has none.
func (f *fileReader) findOwnerColumn(stamps rowStamps) (int, error) {
	if f.AssetColumn != "" {
		return findNamed(f.file.Path, f.Header, "asset_column", f.AssetColumn)
	}
	distinct := table.Coder[int64]{Values: make([]int64, 0, len(stamps.Values))}
	for _, stamp := range stamps.Values {
		distinct.Code(stamp.UnixNano())
	}
	repeats := 3*len(distinct.Values) <= 2*f.file.Len()
	if column := findHeading(f.Header, assetHeadings); column >= 0 {
		if repeats || !mayBeTicker(f.Header[column]) || namesFields(f.Header) ||
			len(f.file.TextColumns([]int{column})) > 0 {
			return column, nil
		}
	}
	if !repeats {
		return -1, nil
	}
	switch text := f.file.TextColumns(slices.Delete(sequence(len(f.Header)), f.dateColumn, f.dateColumn+1)); len(text) {
	case 0:
		return -1, nil
	case 1:
		return text[0], nil
	default:
		return 0, risk.OptionErrorf("asset_column", "%s has several rows for each date; set asset_column to the "+
			"column that names their assets: %s", f.file.Path, someOf(pick(f.Header, text)))
	}
}

// readColumns reads a column for each asset.
func (f *fileReader) readColumns(
	ctx context.Context, want content, stamps rowStamps, columns []int, assets []string,
) (*piece, error) {
	p := &piece{origin: fileOrigin(f.file), assets: assets}
	order, err := p.setDates(stamps.Rows())
	if err != nil {
		return nil, err
	}
	f.file.Reorder(order)
	if len(columns) == 1 { // a matrix would pad each of a folder's values to a row
		values, err := f.file.Series(ctx, columns[0], want.unit)
		p.values = columnOf(values)
		return p, err
	}
	p.values, err = f.file.Numbers(ctx, columns, want.unit)
	return p, err
}

// readStacked reads a table whose header has a level of fields and a level of assets, in either order.
func (f *fileReader) readStacked(ctx context.Context, want content, stamps rowStamps) (*piece, error) {
	fields, assets := f.file.Upper, f.Header
	if !namesFields(unique(fields[1:])) && namesFields(unique(assets[1:])) {
		fields, assets = assets, fields
	}
	f.Layout, f.Header = Stacked, unique(fields[1:])
	field, err := f.chooseField(want, f.Header)
	if err != nil {
		return nil, err
	}
	columns := slices.DeleteFunc(sequence(len(fields)), func(column int) bool {
		return column == f.dateColumn || fields[column] != f.Header[field]
	})
	if assets = pick(assets, columns); len(assets) == 0 || len(unique(assets)) < len(assets) {
		return nil, fmt.Errorf("%s needs exactly one column of %s for each asset", f.file.Path, f.Column)
	}
	return f.readColumns(ctx, want, stamps, columns, assets)
}

func (f *fileReader) readLong(
	ctx context.Context, want content, stamps rowStamps, assetColumn int, columns []int,
) (*piece, error) {
	f.Layout, f.AssetColumn = Long, f.Header[assetColumn]
	assets := f.file.CodedText(assetColumn)
	p := &piece{
		origin: fileOrigin(f.file), dates: stamps.Values, assets: assets.Values,
		dateCodes: stamps.Codes, assetCodes: assets.Codes,
	}
	if nameless := slices.Index(p.assets, ""); nameless >= 0 {
		return nil, namelessRow(p.origin, assets.FirstRow(nameless))
	}
	if want.listing && f.Column == "" && findHeading(f.Header, want.fields[0]) < 0 {
		p.values = columnOf(slices.Repeat([]float64{1}, f.file.Len()))
		return p, nil
	}
	column, err := f.chooseColumn(want, columns)
	if err != nil {
		return nil, err
	}
	values, err := f.file.Series(ctx, column, want.unit)
	if field := plainHeading(f.Column); field == "prc" || field == "dlyprc" {
		for row := range values { // CRSP negates a price that is the mean of bid and ask
			values[row] = math.Abs(values[row])
		}
	}
	p.values = columnOf(values)
	return p, err
}

func columnOf(values []float64) kernel.Matrix {
	return kernel.Matrix{Rows: len(values), Cols: 1, Stride: 1, Data: values}
}
