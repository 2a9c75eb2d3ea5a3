package data

// Spec names a study's input files and says how to read them.
type Spec struct {
	Returns Returns
	Blocks  []Block // exposures and industries, in file order
}

// Source is a file, with the settings that resolve what it leaves ambiguous. All but Path are optional.
type Source struct {
	Path       string
	Encoding   string // such as "gbk"; the default is UTF-8, or what a byte-order mark says
	DateFormat string // "dmy", "mdy" or "ymd"
	Decimal    string // "." or ","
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

// Returns is the file of prices or returns.
type Returns struct {
	Source
	Kind           Kind
	Unscreened     bool    // take every number as given, without looking for halts and bad prints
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

	Column string // industries only: the column of labels
}

// Paths returns the path of every input.
func (s Spec) Paths() []string {
	paths := []string{s.Returns.Path}
	for _, block := range s.Blocks {
		paths = append(paths, block.Path)
	}
	return paths
}
