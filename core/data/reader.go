package data

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/data/table"
)

// Layout is the way in which a table is arranged.
type Layout string

// The layouts.
const (
	Wide      Layout = "wide"      // a row for each date, a column for each asset
	Stacked   Layout = "stacked"   // a row for each date, a column for each field and asset
	Long      Layout = "long"      // a row for each date and asset, a column for each field
	OneAsset  Layout = "one asset" // a row for each date, a column for each field
	Static    Layout = "static"    // a row for each asset, a column for each field
	Intervals Layout = "intervals" // a row for each asset and stretch of dates
)

// Reading says how one block's files were read, with what was found in place of the settings that were left out.
// Where files differ, it describes the first.
type Reading struct {
	Block string // as the study names it: returns, or exposures.styles
	Source
	Column    string
	Format    table.Format
	Separator string // of text
	Layout    Layout
	Header    []string
	Inputs    []table.Input
}

// reader reads one block's files, and keeps an account of how.
type reader struct {
	Reading
	many     bool // the source is a folder or a glob
	warnings []string
	changes  []Change
}

func newReader(source Source, column string, block ...string) *reader {
	return &reader{Block: strings.Join(block, "."), Source: source, Column: column}
}

// fileReader reads one file. Its account starts as the settings, and is filled in with what the file shows.
type fileReader struct {
	reader
	file       *table.Table
	dateColumn int // −1 if the rows are not dated
}

// reading returns the account so far.
func (f *fileReader) reading() Reading {
	r := f.Reading
	r.DateFormat, r.Decimal = f.file.DateFormat, f.file.Decimal
	return r
}

// readEach opens the source's files side by side, and returns what read makes of each.
func readEach[T any](ctx context.Context, r *reader, read func(*fileReader) (T, error)) ([]T, error) {
	paths, many, err := r.files()
	if err != nil {
		return nil, err
	}
	r.many = many
	results, files, errs := make([]T, len(paths)), make([]*fileReader, len(paths)), make([]error, len(paths))
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(paths) && stopped.Err() == nil; i++ {
		group.Go(func() error {
			if files[i], errs[i] = r.openFile(ctx, paths[i]); errs[i] == nil {
				results[i], errs[i] = read(files[i])
			}
			return errs[i]
		})
	}
	_ = group.Wait() // the error of the first file by name is reported, not of the first to fail
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	r.Reading = files[0].reading()
	for i, f := range files {
		r.Inputs, r.changes = append(r.Inputs, f.file.Inputs...), append(r.changes, f.changes...)
		for _, warning := range slices.Concat(f.file.Warnings, f.warnings) {
			if i == 0 || !slices.Contains(r.warnings, warning) {
				r.warnings = append(r.warnings, warning)
			}
		}
		for _, note := range f.file.Warnings {
			if strings.HasSuffix(note, "left out") {
				r.changes = append(r.changes, Change{Kind: LeftOut, Value: math.NaN(), Detail: note})
			}
		}
	}
	return results, nil
}

func (r *reader) openFile(ctx context.Context, path string) (*fileReader, error) {
	file, err := r.open(ctx, path, cmp.Or(r.DateColumn, r.AssetColumn, r.Column))
	if err != nil {
		return nil, err
	}
	f := &fileReader{Reading: r.Reading, many: r.many, file: file}
	f.Format, f.Separator, f.Header, f.Sheet, f.Table = file.Format, file.Separator(), file.Header, file.Sheet, file.Number
	if r.DateColumn != "" {
		f.dateColumn, err = findNamed(path, file.Header, "date_column", r.DateColumn)
	} else if f.dateColumn = findDateColumn(file); f.dateColumn >= 0 {
		f.DateColumn = file.Header[f.dateColumn]
	}
	return f, err
}

func (r *reader) warnf(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// numberColumns leaves out columns such as names and remarks, with a warning.
func (f *fileReader) numberColumns(columns []int, unit table.Unit) []int {
	numbers, text := withoutText(f.file, columns, unit)
	if len(text) > 0 {
		f.warnf("%s has %s of text (%s), left out", f.Path, counted(len(text), "column"), someOf(pick(f.Header, text)))
	}
	for _, column := range text {
		detail := fmt.Sprintf("%s: the column %q holds text", f.file.Path, f.Header[column])
		f.changes = append(f.changes, Change{Kind: LeftOut, Value: math.NaN(), Detail: detail})
	}
	return numbers
}

// record adds a reader's account to the panel's.
func (p *Panel) record(r *reader) {
	p.Readings, p.Warnings = append(p.Readings, r.Reading), append(p.Warnings, r.warnings...)
	p.Changes = append(p.Changes, r.changes...)
}
