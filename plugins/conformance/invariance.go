package conformance

import "math/rand/v2"

func assetOrder(t *trial) error {
	m, want, err := t.usualFit()
	if err != nil {
		return err
	}
	shuffled := m.of(rand.New(rand.NewPCG(t.Seed, 1)).Perm(len(m.assets)))
	got, err := t.fitCold(shuffled)
	if err == nil {
		err = within(tolerance, covarianceOf(got.Model, shuffled, 1), covarianceOf(want.Model, m, 1))
	}
	return during(err, "with the %d assets shuffled", len(m.assets))
}

// commonScale catches constants that have units: a ridge, a floor or a stopping rule.
func commonScale(t *trial) error {
	m, want, err := t.usualFit()
	if err != nil {
		return err
	}
	for _, scale := range []float64{100, 0.1} { // as in percent, and as within a day
		got, err := t.fitCold(m.times(scale))
		if err == nil {
			err = within(tolerance, covarianceOf(got.Model, m, scale), covarianceOf(want.Model, m, 1))
		}
		if err != nil {
			return during(err, "with the returns multiplied by %v, and the model divided by its square", scale)
		}
	}
	return nil
}
