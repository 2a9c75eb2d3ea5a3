package data

import "slices"

// Spec names a study's input files and says how to read them.
type Spec struct {
	Returns    Returns
	Blocks     []Block // exposures and industries, in file order
	Series     []Series
	Fields     []Field
	Statements []Statements
	Status     *Flags // 0 or false where an asset is halted; may be nil
	Universe   *Flags // the members by date; may be nil
}

// Source is a file, a folder or a glob, with the settings that resolve what it leaves ambiguous.
// All but Path are optional.
type Source struct {
	Path       string
	Encoding   string // such as "gbk"; the default is UTF-8, or what a byte-order mark says
	DateFormat string // "dmy", "mdy" or "ymd"
	Decimal    string // "." or ","
	Sheet      string // of a workbook
	Table      int    // which of a file's several tables, from 1

	DateColumn, AssetColumn string // the headings of the keys
	RowLabels, ColumnLabels string // for an npy matrix: files with a label on each line

	shelf *shelf // set by [Archive.Attach]
}

// Flags is a file that says yes or no for dates and assets.
type Flags struct {
	Source
	Column string // the field to read
}

// Kind says what the numbers of a returns file are.
type Kind string

// The kinds of returns file.
const (
	Prices  Kind = "prices"
	Simple  Kind = "simple"
	Log     Kind = "log"
	Percent Kind = "percent"
)

// IsLog reports whether a panel of this kind holds log returns. Otherwise it holds simple ones.
func (k Kind) IsLog() bool { return k == Prices || k == Log }

// Returns is the file of prices or returns.
type Returns struct {
	Source
	Column         string // the field to read, where there are several for each date and asset
	Kind           Kind
	Unscreened     bool    // take every number as given, without looking for halts and bad prints
	KeepPrices     bool    // give the panel its Prices
	PeriodsPerYear float64 // 0 infers it from the dates
}

// Standardize says how exposures are scaled on each date.
type Standardize int

// The ways to standardise.
const (
	ZScore  Standardize = iota // trim outliers, centre and scale
	Rank                       // ranks with mean 0 and variance 1
	AsGiven                    // leave as they are
)

// Block is a file of exposures or of industries.
type Block struct {
	Name string
	Source
	Industries bool
	Lag        int // calendar days from a row's date until it is published

	Standardize Standardize // exposures only
	Market      bool        // exposures only: add a column of ones, named market

	Column string // the column of labels, or the only column of exposures to read
}

// Paths returns the path of every input, with the files in each folder or glob.
func (s Spec) Paths() []string {
	sources := []Source{s.Returns.Source}
	for _, block := range s.Blocks {
		sources = append(sources, block.Source)
	}
	for _, series := range s.Series {
		sources = append(sources, series.Source)
	}
	for _, field := range s.Fields {
		sources = append(sources, field.Source)
	}
	for _, statements := range s.Statements {
		sources = append(sources, statements.Source)
	}
	for _, flags := range []*Flags{s.Status, s.Universe} {
		if flags != nil {
			sources = append(sources, flags.Source)
		}
	}
	return Paths(sources...)
}

// Paths returns the files that the sources name.
func Paths(sources ...Source) []string {
	var paths []string
	for _, source := range sources {
		files, _, _ := source.files() // Load reports a folder that cannot be listed
		paths = append(append(paths, files...), source.RowLabels, source.ColumnLabels)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
