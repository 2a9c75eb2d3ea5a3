package core

import (
	"errors"
	"slices"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// inputsOf finds the fields and series that a model's estimator reads, and checks that they cover its fits.
func (j *prepared) inputsOf(m *planned) (backtest.Inputs, error) {
	in := backtest.Inputs{Fields: map[string]kernel.Matrix{}, Series: map[string][]float64{}}
	first, end := j.calendar.Start(m.Selector != nil), j.calendar.End
	if j.calendar.First < end { // the last row is only scored
		end--
	}
	var problems []error
	var err error
	for _, name := range m.capabilities.Fields {
		in.Fields[name], err = j.panel.Field(name, first)
		problems = append(problems, m.blameReader(err, risk.InputField, name))
	}
	for _, name := range m.capabilities.Series {
		in.Series[name], err = j.panel.Series(name, first-m.Memory.Reach(first), end)
		problems = append(problems, m.blameReader(err, risk.InputSeries, name))
	}
	return in, errors.Join(problems...)
}

// blameReader places err at the estimator's option that names the input, if one does.
func (m *planned) blameReader(err error, kind risk.Input, name string) error {
	for _, option := range m.options {
		if option.Reads == kind && slices.Contains(option.Names(m.Estimator.Options), name) {
			return risk.Blame(err, option.Name)
		}
	}
	return err
}
