package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data/table"
)

// Positions is a file with one number for each asset, or for each date and asset: long, or wide with a row per date.
type Positions struct {
	Source
	Column string // the numbers to read, where there are several columns of them

	// Among are the assets that the caller knows. They are optional, and tell the column of identifiers from
	// columns of names, and the ticker CASH from a line of cash.
	Among []string
}

// Snapshot is the numbers of one date.
type Snapshot struct {
	Date   time.Time // zero if the file is undated
	Assets []string  // each once, in the file's order
	Values []float64
}

// Gross adds up the numbers without their signs, so that long and short cannot hide each other.
func (s Snapshot) Gross() (sum float64) {
	for _, value := range s.Values {
		sum += math.Abs(value)
	}
	return sum
}

// PositionFile is what a file of positions holds.
type PositionFile struct {
	Snapshots []Snapshot        // ascending; there is at least one
	Groups    map[string]string // for weights with a GroupColumn: the last label of each asset
	Value     float64           // for weights that were market values: the net value of the last snapshot

	Reading  Reading
	Warnings []string
	Changes  []Change
}

// ReadPositions reads the numbers as they are given, with "2.5%" as 0.025. An asset may not be repeated on a date.
// Errors are placed under block, which names the study's block as [risk.Blame] does.
func ReadPositions(ctx context.Context, spec Positions, block ...string) (*PositionFile, error) {
	r := newPositionReader(spec, content{fields: [][]string{forecastHeadings, returnHeadings}}, block)
	file, err := r.read(ctx)
	if err != nil {
		return nil, blameFile(err, block...)
	}
	return r.account(file), nil
}

// positionReader reads the files of one Positions.
type positionReader struct {
	*reader
	want  content
	known map[string]int

	holdings    bool // lots add up, and lines of cash and totals are no assets
	groupColumn string
}

func newPositionReader(spec Positions, want content, block []string) *positionReader {
	return &positionReader{reader: newReader(spec.Source, spec.Column, block...), want: want, known: indexOf(spec.Among)}
}

func (r *positionReader) account(file *PositionFile) *PositionFile {
	file.Reading, file.Warnings, file.Changes = r.Reading, r.warnings, r.changes
	return file
}

func (r *positionReader) read(ctx context.Context) (*PositionFile, error) {
	parts, err := readEach(ctx, r.reader, func(f *fileReader) (*positionRows, error) { return r.readRows(ctx, f) })
	if err != nil {
		return nil, err
	}
	g := &grid{}
	for _, part := range parts {
		if part.dates == nil && len(parts) > 1 {
			return nil, fmt.Errorf(`%s has no dates, which each of several files needs; add a column headed "date"`, part.name)
		}
		g.intraday = g.intraday || part.isIntraday()
	}
	file := &PositionFile{}
	var assets table.Coder[string]
	byDate := map[time.Time][]position{}
	for k, part := range parts {
		part.gather(k, g, &assets, byDate)
		file.Groups = part.addGroups(file.Groups)
	}
	if len(assets.Values) == 0 {
		return nil, fmt.Errorf("%s has no number for any asset", r.Path)
	}
	r.warnOfSplitAssets(assets.Values)
	file.Snapshots, err = r.snapshots(parts, assets.Values, byDate)
	return file, err
}

// position is one number of a file.
type position struct {
	part, row, asset int32
	value            float64
}

// gather adds the part's numbers to those of their dates. A date stays even if it has none.
func (p *positionRows) gather(part int, g *grid, assets *table.Coder[string], byDate map[time.Time][]position) {
	codes := make([]int32, len(p.assets))
	for i, asset := range p.assets {
		codes[i] = assets.Code(asset)
	}
	lists := make([][]position, max(1, len(p.dates)))
	for row := range p.values.Rows {
		date, firstAsset := p.locate(row)
		for at, value := range p.values.Row(row) {
			if !math.IsNaN(value) {
				lists[date] = append(lists[date], position{int32(part), int32(row), codes[firstAsset+at], value})
			}
		}
	}
	for at, list := range lists {
		var date time.Time
		if p.dates != nil {
			date = g.period(p.dates[at])
		}
		if earlier, ok := byDate[date]; ok {
			list = append(earlier, list...)
		}
		byDate[date] = list
	}
}

func (r *positionReader) snapshots(
	parts []*positionRows, assets []string, byDate map[time.Time][]position,
) ([]Snapshot, error) {
	snapshots := make([]Snapshot, 0, len(byDate))
	for date := range byDate {
		snapshots = append(snapshots, Snapshot{Date: date})
	}
	slices.SortFunc(snapshots, func(a, b Snapshot) int { return a.Date.Compare(b.Date) })
	places, inLots := slices.Repeat([]int{-1}, len(assets)), []string(nil)
	for k := range snapshots {
		s, list := &snapshots[k], byDate[snapshots[k].Date]
		s.Assets, s.Values = make([]string, 0, len(list)), make([]float64, 0, len(list))
		for _, p := range list {
			switch place := places[p.asset]; {
			case place < 0:
				places[p.asset] = len(s.Assets)
				s.Assets, s.Values = append(s.Assets, assets[p.asset]), append(s.Values, p.value)
			case r.holdings:
				s.Values[place], inLots = s.Values[place]+p.value, append(inLots, assets[p.asset])
			default:
				first := list[slices.IndexFunc(list, func(q position) bool { return q.asset == p.asset })]
				return nil, fmt.Errorf("%s is on both %s and %s; keep one",
					assets[p.asset], parts[first.part].place(first), parts[p.part].place(p))
			}
		}
		for _, p := range list {
			places[p.asset] = -1
		}
	}
	if inLots != nil {
		r.warnf("%s has several lines for %s, which are added up as lots", r.Path, someOf(unique(inLots)))
	}
	return snapshots, nil
}

func (p *positionRows) place(of position) string { return p.name + ", " + p.row(int(of.row)) }
