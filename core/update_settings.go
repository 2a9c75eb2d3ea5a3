package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/state"
)

// settingsOf returns what shapes the walk of j's one model. How the files are laid out, and where, is no part of it.
func (o Orchestrator) settingsOf(j *prepared) state.Settings {
	var s state.Settings
	m := j.models[0]
	o.addChoice(&s, m.Estimator, risk.KindEstimator)
	if m.Selector != nil {
		o.addChoice(&s, *m.Selector, risk.KindSelector)
		if b := j.study.Backtest; b != nil && b.Warmup != nil {
			s.Add("warmup", *b.Warmup, nil)
		}
	}
	usualHalfLife := float64(risk.DefaultHalfLife)
	if m.capabilities.OwnMemory {
		usualHalfLife = 0
	}
	s.Add("half_life", cmp.Or(m.Memory.HalfLife, usualHalfLife), usualHalfLife)
	s.Add("window", m.Memory.Window, 0)
	s.Add("seed", m.Seed, 0)
	s.Add("refit_every", j.calendar.RefitEvery, 1)
	s.Add("screen", !j.panel.Unscreened, true)
	s.Add("the set of exposures", fmt.Sprintf("%q", slices.Sorted(slices.Values(m.view.Names()))), nil)
	for _, block := range m.view.Given() {
		standardize := map[data.Standardize]string{data.Rank: "rank", data.AsGiven: "false"}[block.Standardize]
		s.Add("standardize in "+block.String(), standardize, "")
		s.Add("lag in "+block.String(), block.Lag, 0)
	}
	return s
}

func (o Orchestrator) addChoice(s *state.Settings, choice session.Choice, kind risk.Kind) {
	index, _ := session.Find(o.Provider.Components(), choice.Name) // it has been resolved
	d := o.Provider.Components()[index]
	s.Add(fmt.Sprintf("the %s", kind), choice.Name, "")
	code := fmt.Sprintf("%.16s", session.Fingerprint(o.Provider, choice))
	if strings.HasPrefix(code, risk.NoFingerprint) { // such a plugin answers for its own states
		code = ""
	}
	s.Add(fmt.Sprintf("the code of the %s's plugin", kind), code, "")
	for _, option := range d.Options {
		s.Add(fmt.Sprintf("the %s's option %s", kind, option.Name), choice.Options[option.Name], option.Default)
	}
}
