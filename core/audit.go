package core

import (
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/signals"
)

// Audit is what a result was made from, with every default filled in.
type Audit struct {
	Data     data.Spec
	Readings []data.Reading // none if the data came from memory
	Models   []Model

	Statements      []data.Statements
	Characteristics []signals.Block
	Formulas        [][]signals.Formula // of each of those blocks' columns

	From, To           time.Time // the first and last date scored; zero in a fit
	Warmup, RefitEvery int
}

func (j *prepared) audit(spec data.Spec) Audit {
	c := j.calendar
	a := Audit{Data: spec, Readings: j.readings, Warmup: c.Warmup, RefitEvery: c.RefitEvery}
	a.Data.Returns.Kind, a.Data.Returns.Unscreened = j.panel.Kind, j.panel.Unscreened
	if c.End > c.First {
		a.From, a.To = j.panel.Dates[c.First], j.panel.Dates[c.End-1]
	}
	for _, reports := range j.panel.Reports() {
		a.Statements = append(a.Statements, reports.Statements)
	}
	for i, result := range j.characteristics {
		a.Characteristics = append(a.Characteristics, j.study.Characteristics[i])
		a.Formulas = append(a.Formulas, result.Formulas)
	}
	for _, m := range j.models {
		model := m.Model
		if model.Exposures = m.view.Names(); model.Memory == (risk.Memory{}) && !m.capabilities.OwnMemory {
			model.Memory.HalfLife = risk.DefaultHalfLife
		}
		a.Models = append(a.Models, model)
	}
	return a
}
