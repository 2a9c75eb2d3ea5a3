package data

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
)

// Role is the block of a study in which a file belongs.
type Role string

// The roles.
const (
	ReturnsRole    Role = "returns"
	ExposuresRole  Role = "exposures"
	IndustriesRole Role = "industries"
	StatusRole     Role = "status"
	UniverseRole   Role = "universe"
)

// Profile is what a source holds, as far as it shows by itself.
type Profile struct {
	Reading
	Role  Role
	Panel *Panel // for returns; for status and a universe by date, with the flags as its Returns

	// For the others, of the first file:
	Rows    int
	Numbers []string // the columns of numbers
	Labels  []string // the industries
}

// Probe reads a source without a study. It guesses the role, unless spec has a Kind, and then the kind.
func Probe(ctx context.Context, spec Returns) (*Profile, error) {
	r := newReader(spec.Source, spec.Column)
	paths, many, err := r.files()
	if err != nil {
		return nil, err
	}
	ctx = expectReads(ctx, slices.Concat(paths[:1], paths, paths)) // for the role, the kind and the numbers
	f, err := r.openFile(ctx, paths[0])
	if err != nil {
		return nil, err
	}
	f.many = many
	if spec.Kind == "" {
		if profile, err := f.probeRows(); profile != nil || err != nil {
			return profile, err
		}
		if spec.Kind, err = guessKind(ctx, spec); err != nil {
			return nil, err
		}
	}
	if spec.Kind == "" {
		g, err := r.readGrid(ctx, statusContent)
		if err != nil {
			return nil, err
		}
		profile, name := &Profile{Reading: r.Reading, Role: StatusRole, Panel: g.panel()}, strings.ToLower(Stem(r.Path))
		if slices.ContainsFunc(universeWords, func(word string) bool { return strings.Contains(name, word) }) {
			profile.Role = UniverseRole
		}
		return profile, nil
	}
	panel, err := loadReturns(ctx, spec)
	if err != nil {
		return nil, err
	}
	return &Profile{Reading: panel.Readings[0], Role: ReturnsRole, Panel: panel}, nil
}

var universeWords = []string{"universe", "member", "constituent"}

// probeRows profiles a file of exposures, industries or members. It returns nil for one that may be a grid.
func (f *fileReader) probeRows() (*Profile, error) {
	p := &Profile{Rows: f.file.Len()}
	defer func() { p.Reading = f.reading() }()
	if hasIntervals(f.Header) {
		_, err := f.readSpells()
		p.Role = UniverseRole
		return p, err
	}
	named := findHeading(f.Header, assetHeadings)
	owner := max(0, named)
	if f.Layout = Static; f.dateColumn >= 0 || f.Table > 1 || holdsSeries(f.Header) && named < 0 {
		stamps, err := f.file.CodedDates(max(0, f.dateColumn))
		if err != nil || f.dateColumn < 0 || f.Column != "" || holdsSeries(f.Header) {
			return nil, err
		}
		if owner, err = f.findOwnerColumn(stamps); owner < 0 || err != nil {
			return nil, err
		}
		f.Layout = Long
	}
	columns, err := namedColumns(f.file, f.dateColumn, owner)
	numbers, text := withoutText(f.file, columns, table.Fractions)
	f.AssetColumn, p.Numbers = f.Header[owner], pick(f.Header, numbers)
	switch {
	case len(columns) == 0 || findHeading(f.Header, memberHeadings) >= 0:
		p.Role = UniverseRole
	case len(numbers) > 0:
		p.Role = ExposuresRole
	default:
		// Beside names, which all differ, the labels are the column with the fewest values.
		column := slices.MinFunc(text, func(a, b int) int {
			return len(unique(f.file.Text(a))) - len(unique(f.file.Text(b)))
		})
		if at := findHeading(f.Header, labelHeadings); at >= 0 {
			column = at
		}
		p.Role, f.Column = IndustriesRole, f.Header[column]
		p.Labels = slices.DeleteFunc(unique(f.file.Text(column)), func(label string) bool { return label == "" })
	}
	return p, err
}

// holdsSeries reports whether a header names prices, returns or status. A status among many columns is one more
// characteristic.
func holdsSeries(header []string) bool {
	const widestStatus = 4
	if at := findHeading(header, statusHeadings); at >= 0 && len(header) > widestStatus {
		header = slices.Delete(slices.Clone(header), at, at+1)
	}
	return namesFields(header)
}

// guessKind returns the kind that the numbers look like, or none if they are flags.
func guessKind(ctx context.Context, spec Returns) (Kind, error) {
	want := content{fields: [][]string{adjustedHeadings, closeHeadings, returnHeadings, logHeadings, statusHeadings}}
	want.unit = table.Flags
	r := newReader(spec.Source, spec.Column)
	g, err := r.readGrid(ctx, want)
	if err != nil || !slices.ContainsFunc(g.values.Data, func(v float64) bool { return v < 0 || v > 0 && v != 1 }) {
		return "", err
	}
	p := g.panel()
	_, tooLarge := errors.AsType[*risk.SettingError](p.checkKind(Simple, g.origin))
	switch {
	case p.checkPrices(g.origin) == nil && p.hasLevels(1):
		return Prices, nil
	case tooLarge:
		return Percent, nil
	case strings.Contains(strings.ToLower(Stem(spec.Path)+r.Column), "log"):
		return Log, nil
	}
	return Simple, nil
}
