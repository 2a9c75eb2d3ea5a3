package linear

import "context"

// Combination is the mean of the least-squares lines on one feature each. That of a constant feature is flat.
type Combination struct{}

func (Combination) grid(*moments) grid { return nil }

func (Combination) solver(_ context.Context, m *moments, _ bool) solver {
	return func(setting) ([]float64, bool) {
		w := make([]float64, m.features)
		for j, cross := range m.cross() {
			if m.variance(j) > 0 {
				w[j] = cross / m.variance(j) / float64(m.features)
			}
		}
		return w, true
	}
}
