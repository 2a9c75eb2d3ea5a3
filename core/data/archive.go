package data

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// FromState is the kind of change whose Value counts the rows that a source lacks, and an [Archive] gave it.
const FromState = "from_state"

// Archive is the rows that a study's sources have given so far. With one, their files may hold only recent rows.
type Archive []Archived

// Archived is one source's rows, before any check or conversion.
type Archived struct {
	Source  string      // its block, and what is read of it
	Dates   []time.Time // by row; nil if the rows hold at all times
	Columns []string    // assets or, in a block, exposures
	Values  kernel.Matrix

	// Of a table of dates × assets.
	Intraday bool
	Scales   []float64 // of prices, by column: the archive's price over the file's

	// Of a block, by row.
	Assets, Labels []string
}

// shelf is a source's place in an archive.
type shelf struct {
	earlier Archived
	next    *Archived
	prices  bool
	returns *shelf // that of the study's returns
	recent  bool   // the files start later than the archive
}

// Attach returns a spec that loads the archive's rows before those of its files, and the next archive, which loading
// it fills. From a file's first date on, the file counts. Sources that the spec has dropped stay, as there may be no
// other copy.
func (a Archive) Attach(spec Spec) (Spec, Archive) {
	const singleSources = 3
	room := singleSources + len(spec.Blocks) + len(spec.Series) + len(spec.Fields) + len(spec.Statements)
	next := slices.Grow(slices.Clone(a), room) // so that no entry ever moves
	attach := func(source *Source, kind Kind, column string, block ...string) {
		name := fmt.Sprintf("%s %q %q", strings.Join(block, "."), kind, column)
		i := slices.IndexFunc(next, func(rows Archived) bool { return rows.Source == name })
		if i < 0 {
			i, next = len(next), append(next, Archived{Source: name})
		}
		source.shelf = &shelf{earlier: next[i], next: &next[i], prices: kind == Prices}
		source.shelf.returns = spec.Returns.shelf
	}
	attach(&spec.Returns.Source, spec.Returns.Kind, spec.Returns.Column, "returns")
	spec.Blocks, spec.Series, spec.Fields = slices.Clone(spec.Blocks), slices.Clone(spec.Series), slices.Clone(spec.Fields)
	for i, b := range spec.Blocks {
		attach(&spec.Blocks[i].Source, "", b.Column, b.setting()...)
	}
	for i, s := range spec.Series {
		attach(&spec.Series[i].Source, s.Kind, s.Column, "series", s.Name)
	}
	for i, f := range spec.Fields {
		attach(&spec.Fields[i].Source, "", f.Column, "field", f.Name)
	}
	spec.Statements = slices.Clone(spec.Statements)
	for i, s := range spec.Statements {
		attach(&spec.Statements[i].Source, "", "", "statements", s.Name)
	}
	if spec.Status != nil {
		spec.Status = new(*spec.Status)
		attach(&spec.Status.Source, "", spec.Status.Column, "status")
	}
	if spec.Universe != nil {
		spec.Universe = new(*spec.Universe)
		attach(&spec.Universe.Source, "", spec.Universe.Column, "universe")
	}
	return spec, next
}

func (r *reader) noteArchived(rows int, from, to time.Time) {
	r.changes = append(r.changes, Change{
		Kind: FromState, From: from, To: to, Value: float64(rows),
		Detail: fmt.Sprintf("%s was completed with %s from the saved state", r.Path, counted(rows, "row")),
	})
}
