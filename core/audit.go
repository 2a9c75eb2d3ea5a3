package core

import (
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// Audit is what a result was made from, with every default filled in.
type Audit struct {
	Data     data.Spec
	Readings []data.Reading // none if the data came from memory
	Models   []Model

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
	for _, m := range j.models {
		model := m.Model
		if model.Exposures = m.view.Names(); model.Memory == (risk.Memory{}) && !m.capabilities.OwnMemory {
			model.Memory.HalfLife = risk.DefaultHalfLife
		}
		a.Models = append(a.Models, model)
	}
	return a
}
