package conformance

import (
	"fmt"
	"maps"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// oneAsset offers no exposures, since even one would leave no residual.
func oneAsset(t *trial) error {
	m := t.draw(1, usualPeriods)
	m.candidates = nil
	t.lowerUntilTaken(m.shape())
	return t.fitUnlessRefused("on one asset with no exposures", m)
}

// zeroFactors tries each way to ask for none: the empty set, no exposures, and a count whose stated minimum is 0.
func zeroFactors(t *trial) error {
	var counts []string
	least := t.leastCounts()
	for _, name := range slices.Sorted(maps.Keys(least)) {
		if least[name] == 0 {
			counts = append(counts, name)
		}
	}
	if !t.component.Exposures && counts == nil {
		return skip("it takes no exposures, and has no whole-number option whose minimum is 0")
	}
	m, err := t.usualMarket()
	if err == nil && t.component.Exposures {
		err = t.fitEmptySet(m)
	}
	m.candidates = nil
	if err == nil && t.component.Exposures {
		err = t.fitUnlessRefused("with no exposures", m)
	}
	given := t.Choice.Options
	for i := 0; err == nil && i < len(counts); i++ {
		t.setOption(counts[i], 0)
		err = t.fitUnlessRefused(fmt.Sprintf("with %s = 0", counts[i]), m)
		t.Choice.Options = given
	}
	return err
}

func (t *trial) fitEmptySet(m market) error {
	shape := m.shape()
	shape.Selected = true
	return t.unlessRefused("given the empty set by a selector", shape, func() error {
		return t.withFitter(m.whole(), func(f *fitter) error {
			_, err := f.fit(session.Request{Set: risk.Set{Statistical: new(0)}})
			return err
		})
	})
}

func (t *trial) fitUnlessRefused(job string, m market) error {
	return t.unlessRefused(job, m.shape(), func() error {
		_, err := t.fitCold(m)
		return err
	})
}
