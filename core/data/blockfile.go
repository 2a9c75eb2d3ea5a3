package data

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// blockRows is what files give to a block: labels or values for each of its keys.
type blockRows struct {
	keys
	labels []string
	names  []string
	values kernel.Matrix
}

// LoadBlock adds a file of exposures or industries to p. It must not run while p is being read.
func (p *Panel) LoadBlock(ctx context.Context, spec Block) error {
	r, index := newReader(spec.Source, spec.Column, spec.setting()...), indexOf(p.Assets)
	parts, err := readEach(ctx, r, func(f *fileReader) (*blockRows, error) { return f.readBlock(ctx, spec, index) })
	if err != nil {
		return err
	}
	rows, err := joinBlockRows(r.Path, parts)
	if err != nil {
		return err
	}
	r.resumeBlock(rows)
	p.record(r)
	if spec.Industries {
		return p.addIndustries(spec, rows.keys, rows.labels)
	}
	return p.addExposures(spec, rows.keys, rows.names, rows.values)
}

// readBlock reads one file, whose layout shows by where it names the given assets.
func (f *fileReader) readBlock(ctx context.Context, spec Block, assets map[string]int) (*blockRows, error) {
	if f.Format == table.NPY && f.RowLabels == "" {
		return nil, risk.OptionErrorf("row_labels", "%s needs row_labels, to say what its rows are about", f.file.Path)
	}
	rows := &blockRows{origin: fileOrigin(f.file)}
	var err error
	if f.Layout = Static; f.dateColumn >= 0 {
		if f.AssetColumn == "" && !spec.Industries && 2*countKnown(f.Header, assets) >= min(len(f.Header), len(assets)+1) {
			return f.readWideExposure(ctx, spec.Name)
		}
		f.Layout = Long
		if rows.dates, err = f.file.Dates(f.dateColumn); err != nil {
			return nil, err
		}
	}
	assetColumn, err := f.findAssets(rows, assets)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(f.file, f.dateColumn, assetColumn)
	if err != nil {
		return nil, err
	}
	if spec.Industries || spec.Column != "" {
		column, err := findLabelColumn(f.file, columns, spec.Column)
		if err != nil {
			return nil, err
		}
		if f.Column, columns = f.Header[column], []int{column}; spec.Industries {
			rows.labels = f.file.Text(column)
			return rows, nil
		}
	}
	columns = f.numberColumns(columns, table.Fractions)
	rows.names = pick(f.Header, columns)
	rows.values, err = f.file.Numbers(ctx, columns, table.Fractions)
	return rows, err
}

// readWideExposure reads a table of dates × assets as a single exposure.
func (f *fileReader) readWideExposure(ctx context.Context, name string) (*blockRows, error) {
	p, err := f.readPiece(ctx, content{})
	if err != nil {
		return nil, err
	}
	rows := &blockRows{names: []string{name}}
	rows.origin = origin{p.name, func(i int) string { return p.row(i / p.values.Cols) }}
	cells := p.values.Rows * p.values.Cols
	rows.assets, rows.dates = make([]string, 0, cells), make([]time.Time, 0, cells)
	values := make([]float64, 0, cells)
	for row := range p.values.Rows {
		date, assets := p.keys(row)
		rows.assets, values = append(rows.assets, assets...), append(values, p.values.Row(row)...)
		for range p.values.Cols {
			rows.dates = append(rows.dates, date)
		}
	}
	rows.values = columnOf(values)
	return rows, nil
}

// findAssets sets the asset of each row, and returns the column that names them, or −1 if the file's name does.
func (f *fileReader) findAssets(rows *blockRows, assets map[string]int) (column int, err error) {
	if f.AssetColumn != "" {
		if column, err = findNamed(f.file.Path, f.Header, "asset_column", f.AssetColumn); err == nil {
			rows.assets = f.file.Text(column)
		}
		return column, err
	}
	if f.many && f.dateColumn >= 0 && findHeading(f.Header, assetHeadings) < 0 {
		f.Layout, rows.assets = OneAsset, slices.Repeat([]string{Stem(f.file.Path)}, f.file.Len())
		return -1, nil
	}
	column, rows.assets = findAssetColumn(f.file, f.dateColumn, assets)
	f.AssetColumn = f.Header[column]
	return column, nil
}

// joinBlockRows puts the rows of several files one after another.
func joinBlockRows(name string, parts []*blockRows) (*blockRows, error) {
	first := parts[0]
	if len(parts) == 1 {
		return first, nil
	}
	all, starts := &blockRows{names: first.names}, make([]int, len(parts))
	for i, part := range parts {
		if !slices.Equal(part.names, first.names) || (part.dates == nil) != (first.dates == nil) {
			return nil, fmt.Errorf("%s and %s have different columns", first.name, part.name)
		}
		starts[i] = len(all.assets)
		all.assets, all.dates = append(all.assets, part.assets...), append(all.dates, part.dates...)
		all.labels = append(all.labels, part.labels...)
	}
	all.origin = origin{name, func(row int) string {
		i := sort.SearchInts(starts, row+1) - 1
		return parts[i].row(row-starts[i]) + " of " + parts[i].name
	}}
	all.values = kernel.NewMatrix(len(all.assets), len(all.names))
	for i, part := range parts {
		for row := range part.values.Rows {
			copy(all.values.Row(starts[i]+row), part.values.Row(row))
		}
	}
	return all, nil
}

// findAssetColumn returns the column that names the most of the panel's assets, with its cells. Usually that is the
// first beside the dates, and the search ends there.
func findAssetColumn(file *table.Table, dateColumn int, assets map[string]int) (best int, cells []string) {
	most := -1
	for column := 0; column < len(file.Header) && 2*most <= len(assets); column++ {
		if column == dateColumn {
			continue
		}
		text := file.Text(column)
		if found := countKnown(text, assets); found > most {
			best, cells, most = column, text, found
		}
	}
	return best, cells
}

// findLabelColumn returns the named one of columns. The name may be left out if there is no choice,
// or if only one is headed as industries are.
func findLabelColumn(file *table.Table, columns []int, name string) (int, error) {
	names := pick(file.Header, columns)
	headed := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		return !slices.Contains(labelHeadings, plainHeading(file.Header[column]))
	})
	switch {
	case name != "":
		at, err := findNamed(file.Path, names, "column", name)
		if err != nil {
			return 0, err
		}
		return columns[at], nil
	case len(columns) == 0:
		return 0, fmt.Errorf("%s has no column of labels beside its assets", file.Path)
	case len(headed) == 1:
		return headed[0], nil
	case len(columns) > 1:
		return 0, risk.OptionErrorf("column", "set column to the one of %s that holds the labels: %s",
			file.Path, someOf(names))
	}
	return columns[0], nil
}
