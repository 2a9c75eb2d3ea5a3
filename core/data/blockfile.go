package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// loadBlock reads a file with a row for each asset, or for each date and asset.
func (p *Panel) loadBlock(ctx context.Context, spec Block) error {
	file, err := spec.open(spec.Column)
	if err != nil {
		return err
	}
	p.Warnings = append(p.Warnings, file.Warnings...)
	rows := keys{origin: fileOrigin(file)}
	dateColumn := findDateColumn(file)
	if dateColumn >= 0 {
		if rows.dates, err = file.Dates(dateColumn); err != nil {
			return err
		}
	}
	var assetColumn int
	assetColumn, rows.assets = p.findAssetColumn(file, dateColumn)
	columns, err := namedColumns(file, dateColumn, assetColumn)
	if err != nil {
		return err
	}
	if spec.Industries {
		column, err := findLabelColumn(file, columns, spec.Column)
		if err != nil {
			return err
		}
		return p.addIndustries(spec, rows, file.Text(column))
	}
	columns = p.withoutText(file, columns)
	values, err := file.Numbers(ctx, columns, table.Fractions)
	if err != nil {
		return err
	}
	return p.addExposures(spec, rows, pick(file.Header, columns), values)
}

// findAssetColumn returns the column that names the most of the panel's assets, with its cells. Usually that is the
// first beside the dates, and the search ends there.
func (p *Panel) findAssetColumn(file *table.Table, dateColumn int) (best int, assets []string) {
	index, most := indexOf(p.Assets), -1
	for column := range file.Header {
		if column == dateColumn {
			continue
		}
		cells, found := file.Text(column), map[string]bool{}
		for _, cell := range cells {
			if _, ok := index[cell]; ok {
				found[cell] = true
			}
		}
		if len(found) > most {
			best, assets, most = column, cells, len(found)
		}
		if 2*most > len(p.Assets) {
			break
		}
	}
	return best, assets
}

// findLabelColumn returns the named one of columns. The name may be left out if there is no choice.
func findLabelColumn(file *table.Table, columns []int, name string) (int, error) {
	names := pick(file.Header, columns)
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(heading string) bool { return strings.EqualFold(heading, name) })
	}
	switch {
	case at >= 0:
		return columns[at], nil
	case name != "":
		return 0, risk.OptionErrorf("column", "%s has no column %q; %s", file.Path, name, near.Hint(name, names))
	case len(columns) == 0:
		return 0, fmt.Errorf("%s has no column of labels beside its assets", file.Path)
	case len(columns) > 1:
		return 0, risk.OptionErrorf("column", "set column to the one of %s that holds the labels: %s",
			file.Path, someOf(names))
	}
	return columns[0], nil
}
