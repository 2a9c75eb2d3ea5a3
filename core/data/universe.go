package data

import (
	"context"
	"fmt"
	"time"

	"hyfa.dev/hyfa/core/risk"
)

// membership is what one file says of the universe: either snapshots or spells.
type membership struct {
	snapshots *piece
	spells    []spell
}

// spell is a stretch of an asset's membership, with both its ends.
type spell struct {
	asset      string
	start, end time.Time
}

// loadUniverse marks as absent every asset that the files do not show as a member by each close.
func (p *Panel) loadUniverse(ctx context.Context, spec Flags) error {
	r := newReader(spec.Source, spec.Column, "universe")
	files, err := readEach(ctx, r, func(f *fileReader) (m membership, err error) {
		if hasIntervals(f.Header) {
			m.spells, err = f.readSpells()
		} else {
			m.snapshots, err = f.readPiece(ctx, memberContent)
		}
		return m, err
	})
	if err != nil {
		return err
	}
	var pieces []*piece
	var stays []stay
	for _, m := range files {
		if m.snapshots != nil {
			pieces = append(pieces, m.snapshots)
		}
		for _, s := range m.spells {
			from, to := p.knownFrom(s.start), calendarDay(s.end).Add(day)
			stays = append(stays, stay{s.asset, p.firstFrom(from), p.firstFrom(to)})
		}
	}
	if pieces != nil {
		g, err := joinPieces(r.Path, pieces)
		if err == nil {
			err = r.resumeGrid(g)
		}
		if err != nil {
			return err
		}
		stays = append(stays, p.staysIn(g)...)
	}
	p.record(r)
	return p.setAbsent(stays, r.Path)
}

// stay says that an asset is a member in the periods from, …, to−1.
type stay struct {
	asset    string
	from, to int
}

// staysIn returns the runs of membership in snapshots, each of which holds until the next is known.
func (p *Panel) staysIn(g *grid) []stay {
	known := make([]int, len(g.dates), len(g.dates)+1)
	for row, date := range p.knownDates(g.name, g.dates, 0) {
		known[row] = p.firstFrom(date)
	}
	known = append(known, len(p.Dates))
	var stays []stay
	for column, asset := range g.assets {
		stays = append(stays, stay{asset: asset})
		for row := range g.dates {
			switch last := &stays[len(stays)-1]; {
			case !(g.values.At(row, column) > 0):
			case last.to == known[row]:
				last.to = known[row+1]
			default:
				stays = append(stays, stay{asset, known[row], known[row+1]})
			}
		}
	}
	return stays
}

func (p *Panel) setAbsent(stays []stay, path string) error {
	names := make([]string, len(stays))
	for i, s := range stays {
		names[i] = s.asset
	}
	assets, err := p.matchAssets(names, path, "each is outside the universe")
	if err != nil {
		return err
	}
	member, first := NewBits(len(p.Dates), len(p.Assets)), len(p.Dates)
	for i, s := range stays {
		for t := s.from; t < s.to && assets[i] >= 0; t++ {
			member.Set(t, assets[i])
			first = min(first, t)
		}
	}
	if first == len(p.Dates) {
		return fmt.Errorf("%s has no member on any date of the returns", path)
	}
	if first > 0 {
		p.warnf("%s has no member before %s", path, FormatDate(p.Dates[first]))
	}
	p.Absent = member.negated()
	return nil
}

func hasIntervals(header []string) bool {
	start := findHeading(header, startHeadings)
	return start >= 0 && findHeading(header, endHeadings) >= 0 && findHeading(header, dateHeadings) < 0
}

func (f *fileReader) readSpells() ([]spell, error) {
	startColumn, endColumn := findHeading(f.Header, startHeadings), findHeading(f.Header, endHeadings)
	assetColumn := findHeading(f.Header, assetHeadings)
	others, err := namedColumns(f.file, startColumn, endColumn)
	switch {
	case err != nil:
	case f.AssetColumn != "":
		assetColumn, err = findNamed(f.file.Path, f.Header, "asset_column", f.AssetColumn)
	case len(others) == 1:
		assetColumn = others[0]
	case assetColumn < 0:
		err = risk.OptionErrorf("asset_column", "set asset_column to the column of %s that names the assets", f.file.Path)
	}
	if err != nil {
		return nil, err
	}
	f.Layout, f.AssetColumn, f.DateColumn = Intervals, f.Header[assetColumn], ""
	starts, err := f.file.Dates(startColumn)
	if err != nil {
		return nil, err
	}
	ends, err := f.file.EndDates(endColumn)
	if err != nil {
		return nil, err
	}
	var spells []spell
	for row, asset := range f.file.Text(assetColumn) {
		if ends[row].Before(starts[row]) {
			return nil, fmt.Errorf("%s, %s ends before it starts", f.file.Path, f.file.Place(row))
		}
		spells = append(spells, spell{asset, starts[row], ends[row]})
	}
	return spells, nil
}
