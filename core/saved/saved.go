// Package saved opens the folder of a model that hyfa fit or hyfa update wrote.
package saved

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// FormatVersion is raised when a model's files change so that an earlier release would misread them.
// Every release opens all the versions before its own.
const FormatVersion = 1

// The names of a model's files. Those of tables lack their format's extension.
const (
	Description           = "model.json"
	ExposuresTable        = "exposures"
	FactorCovarianceTable = "factor_covariance"
	SpecificVarianceTable = "specific_variance"
	CovarianceTable       = "covariance"
)

// The groups of factors that come from no block of exposures.
const (
	MarketGroup      = "market" // a factor to which the assets' exposure is 1
	StatisticalGroup = "statistical"
	OtherGroup       = "other"
)

// Labels say what a model's factors and assets belong to.
type Labels struct {
	FactorGroups map[string]string `json:"factor_groups,omitempty"` // by factor: its block, or one of the groups above
	Industries   map[string]string `json:"industries,omitempty"`    // by asset, from the first block of industries
}

// Model is a saved model.
type Model struct {
	*risk.Model
	Labels
	Dir, Name, Estimator, Selector string

	Date           time.Time // of the last row used
	PeriodsPerYear float64
	Names          []string // of the assets, in the model's order
	Thin           []string // those whose history is too short to speak for itself
	Study          Origin   // zero if it is not known
}

// description is the part of model.json that opening needs.
type description struct {
	FormatVersion                         int `json:"format_version"`
	Name, Estimator, Selector, Date, Form string
	Assets                                int
	Factors, Thin                         []string
	PeriodsPerYear                        float64 `json:"periods_per_year"`
	Study                                 Origin
	Labels
}

// Open reads the model in a folder. If it is being replaced, the result is the old model or the new one, whole.
func Open(ctx context.Context, dir string) (*Model, error) {
	const attempts, pause = 10, 50 * time.Millisecond
	if filepath.Base(dir) == Description {
		dir = filepath.Dir(dir)
	}
	// A writer takes model.json away before any table, and puts the new one in after them all.
	path := filepath.Join(dir, Description)
	for attempt := 1; attempt <= attempts && ctx.Err() == nil; attempt++ {
		before, err := os.ReadFile(path)
		if err != nil {
			if attempt == attempts || !errors.Is(err, fs.ErrNotExist) {
				return nil, noModel(dir, err)
			}
			time.Sleep(pause)
			continue
		}
		m, err := read(ctx, dir, before)
		if after, _ := os.ReadFile(path); bytes.Equal(before, after) {
			return m, err
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("the model in %s keeps changing; try again when nothing writes to it", dir)
}

func noModel(dir string, cause error) error {
	if errors.Is(cause, fs.ErrPermission) {
		return cause
	}
	hint := "name a folder that hyfa fit or hyfa update wrote"
	if below, _ := fs.Glob(os.DirFS(dir), "*/"+Description); len(below) > 0 {
		hint += ", such as " + filepath.Join(dir, filepath.Dir(below[0]))
	}
	return fmt.Errorf("there is no %s in %s; %s", Description, dir, hint)
}

func read(ctx context.Context, dir string, text []byte) (*Model, error) {
	var d description
	path, err := filepath.Join(dir, Description), json.Unmarshal(text, &d)
	if d.FormatVersion > FormatVersion { // whose other keys may not even parse
		return nil, fmt.Errorf("%s has format version %d, and this hyfa reads up to %d; use a later release",
			path, d.FormatVersion, FormatVersion)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	m := &Model{
		Labels: d.Labels, Dir: dir, Name: d.Name, Estimator: d.Estimator, Selector: d.Selector,
		PeriodsPerYear: d.PeriodsPerYear, Thin: d.Thin, Study: d.Study.from(dir),
	}
	m.Date, err = data.ParseDate(d.Date)
	readTables := map[string]func(context.Context, description) error{
		"factor": m.readFactorForm, "covariance": m.readCovariance,
	}[d.Form]
	if err != nil || readTables == nil || !(d.PeriodsPerYear > 0) {
		return nil, fmt.Errorf("%s needs a date, a form and periods_per_year, as hyfa fit writes them", path)
	}
	if err := readTables(ctx, d); err != nil {
		return nil, err
	}
	return m, nil
}
