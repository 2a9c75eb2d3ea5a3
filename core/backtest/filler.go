package backtest

import (
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// filler completes an estimator's model with the assets that it left out, by one rule for every estimator.
// That takes a History of the host's own, which is built only if some asset ever needs it.
type filler struct {
	groups  data.Groups
	history risk.History
	pending []risk.Update
}

func (f *filler) note(u risk.Update) {
	u.Exposures = nil
	f.pending = append(f.pending, u)
}

// fill returns the model of exactly the live columns, and which of them are thin; nil if none is.
func (f *filler) fill(p risk.Problem, feed *feed, model *risk.Model, live []int) (*risk.Model, []bool, error) {
	if among := model.Among(live); among != nil && among.Size() == len(live) {
		return among, nil, nil
	}
	for _, u := range f.pending {
		if err := f.history.Apply(u); err != nil {
			return nil, nil, err
		}
	}
	f.pending, p.History = nil, &f.history
	known := factor.Known{Industries: f.groups.At(feed.rows-1, feed.assets)}
	if feed.exposures != nil {
		known.Factors, known.Exposures = feed.exposures.Pick(p.Set.Candidates)
	}
	return factor.Extend(p, model, live, known)
}
