package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
)

// What people call the columns of a file of positions, as plainHeading spells it.
var (
	forecastHeadings = strings.Fields("expectedreturn expectedreturns forecast alpha mu 预期收益率")
	weightHeadings   = strings.Fields("weight weights wgt wt portfolioweight indexweight targetweight allocation " +
		"weight% %weight weightpct pctweight %ofnav %nav %ofnetassets %ofportfolio 权重 权重% 占净值比例 占净值比例%")
	valueOfHeadings = strings.Fields("marketvalue marketval mktvalue mktval mv marketvalueusd basemarketvalue " +
		"positionvalue currentvalue value notional 市值 持仓市值 最新市值 参考市值")
	quantityHeadings = strings.Fields("shares sharesheld quantity qty units 数量 持仓数量 股数 持股数")
)

// positionRows are the numbers of one file. If it is undated they are long, with no dates and every date code 0.
type positionRows struct {
	piece
	labels table.Coded[string] // of the group column, if one is read
}

func (p *positionRows) isIntraday() bool { return p.dates != nil && p.piece.isIntraday() }

func (p *positionRows) addGroups(groups map[string]string) map[string]string {
	if groups == nil && p.labels.Codes != nil {
		groups = map[string]string{}
	}
	latest := slices.Repeat([]int{-1}, len(p.assets))
	for row := range p.labels.Codes {
		date, asset := p.locate(row)
		if last := latest[asset]; last < 0 || p.dates == nil || !p.dates[date].Before(p.dates[p.dateCodes[last]]) {
			latest[asset] = row
		}
	}
	for asset, row := range latest {
		if row >= 0 {
			groups[p.assets[asset]] = p.labels.Values[p.labels.Codes[row]]
		}
	}
	return groups
}

func (r *positionReader) readRows(ctx context.Context, f *fileReader) (*positionRows, error) {
	owner, err := r.findOwner(f)
	if err != nil {
		return nil, err
	}
	if owner >= 0 {
		return r.readList(ctx, f, owner)
	}
	if r.groupColumn != "" {
		return nil, risk.OptionErrorf("group", "%s has a column for each asset, and so none of groups", f.file.Path)
	}
	stamps, err := f.file.CodedDates(f.dateColumn)
	if err != nil {
		return nil, err
	}
	columns, err := namedColumns(f.file, f.dateColumn)
	if err != nil {
		return nil, err
	}
	if f.Column != "" {
		return nil, risk.OptionErrorf("column", "%s has a column for each asset, and all are read; "+
			"if it has a row for each asset instead, set asset_column", f.file.Path)
	}
	f.Layout, columns = Wide, f.numberColumns(columns, r.want.unit)
	columns = slices.DeleteFunc(columns, func(column int) bool { return r.holdings && r.isTotal(f.Header[column]) })
	if len(columns) == 0 {
		return nil, fmt.Errorf("%s has no column of numbers; it needs one for each asset", f.file.Path)
	}
	p, err := f.readColumns(ctx, r.want, stamps, columns, pick(f.Header, columns))
	if err != nil {
		return nil, err
	}
	return &positionRows{piece: *p}, nil
}

// findOwner returns the column that names each row's asset, or −1 if the file has a column for each.
func (r *positionReader) findOwner(f *fileReader) (int, error) {
	if f.AssetColumn != "" {
		return findNamed(f.file.Path, f.Header, "asset_column", f.AssetColumn)
	}
	if f.dateColumn >= 0 && 2*countKnown(f.Header, r.known) >= len(f.Header)-1 {
		return -1, nil
	}
	best, counts := 0, r.countKnownCells(f)
	for column, count := range counts {
		if count > counts[best] {
			best = column
		}
	}
	headed := findHeading(f.Header, assetHeadings)
	if counts[best] > 0 && (headed < 0 || counts[best] > counts[headed]) && !isAmount(f.Header[best]) {
		return best, nil
	}
	if headed >= 0 && (f.dateColumn < 0 || !mayBeTicker(f.Header[headed])) {
		return headed, nil
	}
	others := slices.DeleteFunc(sequence(len(f.Header)), func(column int) bool { return column == f.dateColumn })
	switch text := f.file.TextColumns(others); {
	case len(text) > 0 && (f.dateColumn < 0 || len(others) == 2 || slices.ContainsFunc(f.Header, isAmount)):
		return text[0], nil
	case f.dateColumn < 0:
		return 0, nil
	}
	stamps, err := f.file.CodedDates(f.dateColumn)
	if err != nil {
		return 0, err
	}
	return f.findOwnerColumn(stamps)
}

// countKnownCells returns how many of each column's first cells name a known asset.
func (r *positionReader) countKnownCells(f *fileReader) []int {
	const sample = 200
	counts := make([]int, len(f.Header))
	for row := range min(f.file.Len(), sample) {
		for column, cell := range f.file.Cells(row) {
			if _, ok := r.known[cell]; ok && !isFillerCell(f.Header[column], cell, row) {
				counts[column]++
			}
		}
	}
	return counts
}

// isFillerCell is true of the row numbers that pandas and R write, which may equal the codes of assets.
func isFillerCell(heading, cell string, row int) bool {
	return heading == "" && (cell == fmt.Sprint(row) || cell == fmt.Sprint(row+1))
}

func isAmount(heading string) bool {
	return findHeading([]string{heading}, slices.Concat(weightHeadings, valueOfHeadings, quantityHeadings)) >= 0
}

// readList reads a file with a row for each asset, or for each date and asset.
func (r *positionReader) readList(ctx context.Context, f *fileReader, owner int) (*positionRows, error) {
	if owner == f.dateColumn { // codes such as 200011 can pass for months
		f.dateColumn, f.DateColumn = -1, ""
	}
	f.Layout, f.AssetColumn = Static, f.Header[owner]
	columns, err := namedColumns(f.file, f.dateColumn, owner)
	if err != nil {
		return nil, err
	}
	if f.Column == "" {
		columns, _ = withoutText(f.file, columns, r.want.unit)
	}
	column, err := f.chooseColumn(r.want, columns)
	if err != nil {
		return nil, err
	}
	if table.IsNumber(f.Column) && f.AssetColumn != "" { // pandas heads a nameless series with 0
		return nil, fmt.Errorf("%s, %s holds a position where the header should be; add a line above it, such as %q",
			f.file.Path, f.file.HeaderPlace(), "asset,weight")
	}
	assets, err := r.nameRows(ctx, f, owner, column)
	if err != nil {
		return nil, err
	}
	p := &positionRows{}
	p.origin, p.assets, p.assetCodes = fileOrigin(f.file), assets.Values, assets.Codes
	p.dateCodes = make([]int32, f.file.Len())
	if f.dateColumn >= 0 {
		stamps, err := f.file.CodedDates(f.dateColumn)
		if err != nil {
			return nil, err
		}
		f.Layout, p.dates, p.dateCodes = Long, stamps.Values, stamps.Codes
	}
	if r.groupColumn != "" {
		group, err := findNamed(f.file.Path, f.Header, "group", r.groupColumn)
		if err != nil {
			return nil, err
		}
		p.labels = f.file.CodedText(group)
	}
	values, err := f.file.Series(ctx, column, r.want.unit)
	p.values = columnOf(values)
	if err == nil {
		f.warnOfBlanks(assets, values)
	}
	return p, err
}

func (f *fileReader) warnOfBlanks(assets table.Coded[string], values []float64) {
	var blank []string
	for row, value := range values {
		if math.IsNaN(value) {
			blank = append(blank, assets.Values[assets.Codes[row]])
		}
	}
	if blank != nil {
		f.warnf("%s has %s with no %s (%s), left out",
			f.file.Path, counted(len(blank), "line"), f.Column, someOf(unique(blank)))
	}
	for _, asset := range unique(blank) {
		f.changes = append(f.changes, Change{
			Kind: LeftOut, Asset: asset, Value: math.NaN(), Detail: f.file.Path + ": a line has no " + f.Column,
		})
	}
}
