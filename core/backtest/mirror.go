package backtest

import "hyfa.dev/hyfa/core/risk"

// mirror is the host's own copy of a model's History, for what an estimator leaves to it: thin assets, missing returns
// and the in-sample likelihood. It is built only if one of those ever needs it.
type mirror struct {
	history risk.History
	pending []risk.Update
}

func (m *mirror) note(u risk.Update) {
	u.Exposures, u.Fields, u.Series = nil, nil, nil
	m.pending = append(m.pending, u)
}

func (m *mirror) current() (*risk.History, error) {
	for _, u := range m.pending {
		if err := m.history.Apply(u); err != nil {
			return nil, err
		}
	}
	m.pending = nil
	return &m.history, nil
}
