package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/internal/near"
)

// Study is everything that a run needs, as plain values. Package hcl reads one from a file.
type Study struct {
	Data  data.Spec
	Panel *data.Panel // data already in memory; if set, Data is not read

	Characteristics []signals.Block // computed from the data, as further blocks of exposures

	DefaultModel string // the one that is meant where none is named; empty unless it is chosen

	Models   []Model
	Backtest *backtest.Schedule // nil if the study has no backtest job
	Jobs     []Job              // the others
}

// Model is one way of forecasting risk.
type Model struct {
	Name      string
	Memory    risk.Memory
	Exposures []string // the blocks or columns that it may use; nil is all, and empty is none
	Seed      uint64   // for estimators and selectors that draw random numbers
	Estimator session.Choice
	Selector  *session.Choice // nil gives the estimator every exposure

	// Sweep is shared by the models that [Results.Sweeps] compares option by option. It changes no forecast.
	// A study file sets it to the label of a block with for_each.
	Sweep string
}

func (m Model) selectorName() string {
	if m.Selector == nil {
		return ""
	}
	return m.Selector.Name
}

func (s Study) modelNames() []string {
	names := make([]string, len(s.Models))
	for i, m := range s.Models {
		names[i] = m.Name
	}
	return names
}

var errNoModel = errors.New(`the study has no model; add a block such as:
model "adaptive" {
  estimator "adaptive" {}
}`)

// model returns the named model, or the default or only one if the name is empty. how says where a name can be given.
func (s Study) model(name, how string) (Model, error) {
	name, names := cmp.Or(name, s.DefaultModel), s.modelNames()
	switch index := slices.Index(names, name); {
	case index >= 0:
		return s.Models[index], nil
	case len(names) == 0:
		return Model{}, errNoModel
	case name != "":
		return Model{}, fmt.Errorf("the study has no model %q; %s", name, near.Hint(name, names))
	case len(names) > 1:
		return Model{}, fmt.Errorf("the study has %d models and no default_model, so name one %s: %s",
			len(names), how, near.List(names))
	}
	return s.Models[0], nil
}

// Paths returns the path of every input, with the files in each folder or glob.
func (s Study) Paths() []string {
	paths := s.Data.Paths()
	for _, job := range s.Jobs {
		paths = append(paths, data.Paths(job.sources()...)...)
	}
	return paths
}

// calendar returns the backtest's calendar or, without a backtest, that of a fit on the last date.
func (s Study) calendar(dates []time.Time) (backtest.Calendar, error) {
	if s.Backtest == nil {
		return s.calendarThrough(dates, time.Time{})
	}
	c, err := s.Backtest.Resolve(dates)
	return c, risk.Blame(err, "backtest")
}

// calendarThrough returns the calendar of a single fit, which scores nothing.
func (s Study) calendarThrough(dates []time.Time, date time.Time) (backtest.Calendar, error) {
	rows := len(dates)
	if !date.IsZero() {
		rows = backtest.RowsThrough(dates, date)
	}
	if rows == 0 {
		return backtest.Calendar{}, fmt.Errorf("%s is before the first return, which is dated %s",
			data.FormatDate(date), data.FormatDate(dates[0]))
	}
	c, err := cmp.Or(s.Backtest, &backtest.Schedule{}).Between(rows, rows)
	return c, risk.Blame(err, "backtest")
}
