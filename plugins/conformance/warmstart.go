package conformance

import (
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// warmStart hands over states as a walk does: from before assets joined, from another set and from another session.
func warmStart(t *trial) error {
	m, err := t.usualMarket()
	if err != nil {
		return err
	}
	const joining = 2
	before := len(m.assets)
	m = t.draw(before+joining, m.returns.Rows)
	early, later := m.splitAtJoining(before, m.returns.Rows-laterPeriods)

	var fit fitted
	err = t.withFitter(early, func(f *fitter) error {
		f.next.Recurring = true
		if fit, err = f.fit(session.Request{Set: m.fullSet()}); err != nil {
			return during(err, "on %d assets", before)
		}
		f.feed(later)
		if fit, err = f.fit(session.Request{Set: m.fullSet(), From: fit.handle}); err != nil || m.candidates == nil {
			return during(err, "on %d assets, started from a fit of %d", len(m.assets), before)
		}
		for _, set := range []risk.Set{risk.NewSet(0), risk.NewSet(1, 2)} {
			if fit, err = f.fit(session.Request{Set: set, From: fit.handle}); err != nil {
				return during(err, "given the set %v, started from a fit of another", set.Candidates)
			}
		}
		return nil
	})
	if err != nil || fit.State == nil {
		return err
	}
	return t.withFitter(m.whole(), func(f *fitter) error {
		_, err := f.fit(session.Request{Set: m.fullSet(), Start: fit.State})
		return during(err, "as the first fit of a new session, started from a saved state")
	})
}

// splitAtJoining returns the first periods of the first assets, and then all the rest, with the newcomers' past.
func (m market) splitAtJoining(assets, periods int) (early, later risk.Update) {
	later = m.update(periods, m.returns.Rows)
	later.Assets = m.assets[assets:]
	for period := range periods {
		for asset := assets; asset < len(m.assets); asset++ {
			past := risk.Cell{Period: period, Asset: asset, Return: m.returns.At(period, asset), Span: 1}
			later.Cells = append(later.Cells, past)
		}
	}
	return m.of(risk.FullSet(assets).Candidates).update(0, periods), later
}
