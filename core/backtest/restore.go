package backtest

import (
	"errors"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

var errOtherData = errors.New("the checkpoint was made from other data")

// restore puts a new walker where the checkpoint's stood. The estimator gets its past with the next batch.
func (w *walker) restore(c *Checkpoint) error {
	updates, err := w.feed.restore(c, w.Selector != nil)
	if err != nil {
		return err
	}
	for _, u := range updates {
		w.mirror.note(u)
	}
	w.mirror.note(risk.Update{Moments: c.HostMoments})
	if err := w.restoreDraws(c, updates); err != nil {
		return err
	}
	updates[len(updates)-1].Moments, w.fitter.batch.Updates = c.Moments, updates

	w.fitter.round = map[uint64]*keptFit{}
	for _, start := range c.Starts {
		w.fitter.round[start.Set] = &keptFit{State: start.State}
	}
	w.fitter.lastChoice = w.fitter.round[c.Forecast.Set.Key()]
	w.live, w.memory, w.forecast = w.feed.live(), c.Memory, new(c.Forecast)
	w.forecast.marginals = marginalsOf(c.Forecast.Model)
	proposals := make([]*keptFit, len(c.Proposals))
	for i, model := range c.Proposals {
		proposals[i] = &keptFit{Model: model, marginals: marginalsOf(model)}
	}
	w.propose(proposals)
	return nil
}

// restoreDraws completes the updates as the checkpoint's walk did.
func (w *walker) restoreDraws(c *Checkpoint, updates []risk.Update) error {
	w.drawer.Start = c.Drawing.Start
	w.drawer.Seen, w.drawer.SeenAtDraw = slices.Clone(c.Drawing.Seen), slices.Clone(c.Drawing.SeenAtDraw)
	if w.Capabilities.Gaps || !w.Tape.Ragged {
		return nil
	}
	if len(c.Draws) > 0 {
		w.warn(drawnWarning)
	}
	history, err := w.mirror.current()
	if err != nil {
		return err
	}
	return w.drawer.redraw(history, c.Draws, updates)
}

// restore brings a new feed to a checkpoint, and returns updates that leave a History as the walk's own did.
// Assets and candidates keep the checkpoint's order, whatever the files' is now.
func (f *feed) restore(c *Checkpoint, selected bool) ([]risk.Update, error) {
	assets := f.panel.Locate(c.Assets)
	for _, name := range c.Candidates {
		f.candidates = append(f.candidates, slices.Index(f.view.Names(), name))
	}
	if slices.Contains(assets, -1) || slices.Contains(f.candidates, -1) || len(f.candidates) != len(f.view.Names()) {
		return nil, errOtherData
	}
	for column, asset := range assets {
		f.ranks[asset] = column - len(assets)
	}

	// An asset has no fields and no exposures from before it joined, so each joining needs an update of its own.
	stepwise := f.pastExposures || len(f.inputs.Fields) > 0
	var updates []risk.Update
	for rows, end := c.Calendar.Start(selected), c.Calendar.End; rows <= end; rows = c.Calendar.after(rows) {
		if f.roster.advance(rows); rows == end || stepwise && f.grows(c.Calendar.after(rows)) {
			u, err := f.advance(rows)
			if err != nil {
				return nil, err
			}
			updates = append(updates, u)
		}
	}
	if !slices.Equal(f.assets, assets) || f.rows != c.Calendar.End {
		return nil, errOtherData
	}
	return updates, nil
}
