package linear

import "context"

// Ridge minimises Σ (y − b − w·x)² + Alpha·‖w‖². Where that leaves a choice, w is the shortest.
type Ridge struct {
	Alpha *float64 `option:"alpha" min:"0" max:"1e100" help:"the penalty on squared coefficients; by default, validated"`
}

// grid starts at the alpha that halves the coefficient of a typical feature that is unlike the others. More would gain
// little in squared error, and rank the assets by whatever most features share.
func (r Ridge) grid(m *moments) grid {
	unit := m.count * m.spread() / float64(max(m.features, 1))
	return grid{}.open("alpha", r.Alpha, scaled(unit, 1, 0.3, 0.1, 0.03, 0.005)...)
}

func (r Ridge) solver(_ context.Context, m *moments, _ bool) solver {
	c, all := newCholesky(m.features), upTo(m.features)
	return func(s setting) ([]float64, bool) {
		c.factor(m.covariance, all, s.value("alpha", r.Alpha)/m.count)
		return c.shortest(m.cross()), true
	}
}
