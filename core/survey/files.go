package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

// mostSeparate is the number of files beyond which a folder is taken as one table without a look at each.
const mostSeparate = 40

// file is a source as it shows by itself.
type file struct {
	*data.Profile
	err      error // why it could not be read so; the profile then has only the source
	declared bool  // the user has given it a kind or a column
}

// probeAll looks at each path. The settings are the first's, and serve others that cannot be read without them.
func probeAll(ctx context.Context, paths []string, settings data.Returns) (files []file) {
	for i, path := range paths {
		spec := settings
		if spec.Path = path; i > 0 {
			spec = data.Returns{Path: path}
		}
		files = append(files, probeFolder(ctx, spec, settings.Source)...)
	}
	return files
}

// probeFolder returns a file, folder or glob as one table if it is one, and otherwise each of its files.
func probeFolder(ctx context.Context, spec data.Returns, spare data.Source) []file {
	paths := data.Paths(data.Source{Path: spec.Path})
	if len(paths) < 2 || len(paths) > mostSeparate || isDeclared(spec) {
		return []file{probe(ctx, spec, spare)}
	}
	var each []file
	for _, path := range paths {
		each = append(each, probe(ctx, data.Returns{Path: path}, spare))
	}
	if slices.ContainsFunc(each, func(f file) bool { return f.Role != each[0].Role || f.single() != each[0].single() }) {
		return each
	}
	if whole := probe(ctx, spec, spare); whole.err == nil || each[0].single() {
		return []file{whole}
	}
	return each
}

func probe(ctx context.Context, spec data.Returns, spare data.Source) file {
	profile, err := data.Probe(ctx, spec)
	retry := spec
	retry.Encoding, retry.DateFormat, retry.Decimal = spare.Encoding, spare.DateFormat, spare.Decimal
	if err != nil && retry != spec {
		profile, err = data.Probe(ctx, retry)
	}
	if err != nil {
		profile = &data.Profile{Source: retry.Source}
	}
	return file{profile, err, isDeclared(spec)}
}

func isDeclared(spec data.Returns) bool { return spec.Kind != "" || spec.Column != "" }

func (f file) assets() int {
	if f.Role != data.ReturnsRole {
		return 0
	}
	return len(f.Panel.Assets)
}

func (f file) single() bool { return f.assets() == 1 }

var returnsName = regexp.MustCompile(`price|close|return|(^|[^a-z])(rets?|px)($|[^a-z])|收盘|收益率|股价`)

// namesReturns reports whether the file's name, or that of its column, says prices or returns.
func (f file) namesReturns() bool {
	return returnsName.MatchString(strings.ToLower(data.Stem(f.Path) + " " + f.Column))
}

// isAbout reports whether most of the file's columns of numbers are assets of the panel.
func (f file) isAbout(panel *data.Panel) bool {
	strangers := 0
	for _, place := range panel.Locate(f.Panel.Assets) {
		if place < 0 {
			strangers++
		}
	}
	shared := f.assets() - strangers
	return shared > 1 && 2*shared > min(f.assets(), len(panel.Assets))
}

// findReturns returns the place of the assets' prices or returns. Market values and volumes look like prices too,
// so among several such tables it goes by their names.
func findReturns(files []file) (int, error) {
	if first := files[0]; first.declared && (first.err != nil || first.Role == data.ReturnsRole) {
		return 0, first.err
	}
	widest := slices.MaxFunc(files, func(a, b file) int { return cmp.Compare(a.assets(), b.assets()) })
	best := slices.MaxFunc(files, func(a, b file) int {
		rank := func(f file) int {
			if f.namesReturns() && f.assets() > 1 && 10*f.assets() >= widest.assets() {
				return widest.assets() + f.assets()
			}
			return f.assets()
		}
		return cmp.Compare(rank(a), rank(b))
	})
	if best.assets() == 0 {
		return 0, noReturns(files)
	}
	at := slices.Index(files, best)
	for i, f := range files {
		switch {
		case f.err != nil && f.namesReturns() && !best.namesReturns():
			return 0, f.err
		case i == at || f.assets() == 0:
		case f.continues(best):
			return 0, fmt.Errorf("both %s and %s would be the returns block; name one, or else their folder "+
				"or a quoted glob if they belong together", best.Path, f.Path)
		case f.isAbout(best.Panel) && !best.namesReturns():
			return 0, fmt.Errorf("either %s or %s could hold the prices or returns; name that one first, "+
				"and give its --kind", best.Path, f.Path)
		}
	}
	return at, nil
}

// continues reports whether a table looks like more of another's: its other assets, or its other dates.
func (f file) continues(other file) bool {
	const mostIndices = 10
	switch {
	case other.single():
		return true
	case f.Panel.Kind != other.Panel.Kind || f.namesReturns() != other.namesReturns():
		return false
	case f.isAbout(other.Panel):
		return !overlap(f.Panel, other.Panel)
	}
	return f.assets() > mostIndices
}

// overlap reports whether each panel starts before the other ends.
func overlap(a, b *data.Panel) bool {
	return a.Dates[0].Before(b.Dates[len(b.Dates)-1]) && b.Dates[0].Before(a.Dates[len(a.Dates)-1])
}

// noReturns says why no file gave any.
func noReturns(files []file) error {
	var problems []error
	for _, f := range files {
		if problems = append(problems, f.err); f.Role == data.ExposuresRole && f.Layout == data.Long {
			problems = append(problems, fmt.Errorf("if a column of %s does, name that file first, and add --column "+
				"with one of: %s", f.Path, near.List(f.Numbers)))
		}
	}
	if len(files) == 1 && files[0].err != nil {
		return files[0].err
	}
	return errors.Join(slices.Insert(problems, 0, errors.New("none of the files evidently holds prices or returns"))...)
}
