package backtest

import (
	"errors"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
)

var errNoAssets = errors.New("no asset is in the universe yet; start later")

// feed hands an estimator each row once, as the walk reaches it, so that it never holds a row from its future.
type feed struct {
	roster
	panel         *data.Panel
	tape          *screen.Tape
	view          *data.View
	inputs        Inputs
	pastExposures bool  // the estimator wants those of every date
	candidates    []int // the view's, in the order in which a restored walk knows them; nil is the view's own

	// What has been handed over so far.
	rows, named, amendments int
	exposures, viewed       *risk.Exposures // the latest, and the view's own that they were arranged from
	universe                []int           // nil while that is every asset
}

func newFeed(s Setup) feed {
	return feed{
		roster: newRoster(s.Tape, len(s.Panel.Assets)),
		panel:  s.Panel, tape: s.Tape, view: s.View, inputs: s.Inputs, pastExposures: s.Capabilities.PastExposures,
	}
}

// Shape returns the size of a model's first fit, from the setup's data, calendar and memory.
func (s Setup) Shape(selected bool) (risk.Shape, error) {
	rows, r := s.Calendar.Start(selected), newRoster(s.Tape, len(s.Panel.Assets))
	r.advance(rows)
	shape := risk.Shape{Assets: len(r.live()), Periods: s.Memory.Reach(rows), Selected: selected}
	if shape.Assets == 0 {
		return shape, risk.Blame(errNoAssets, "backtest", "from")
	}
	exposures, err := s.View.AtAmong(rows-1, r.assets)
	if exposures != nil {
		shape.Candidates = exposures.Candidates
	}
	return shape, err
}

// advance returns what becomes known by the close of the given number of rows.
func (f *feed) advance(rows int) (risk.Update, error) {
	f.roster.advance(rows)
	joining := f.assets[f.named:]
	u := risk.Update{Dates: f.panel.Dates[f.rows:rows:rows], Cells: f.pastOf(joining)}
	for _, asset := range joining {
		u.Assets = append(u.Assets, f.panel.Assets[asset])
	}
	f.addReturns(&u, rows)
	f.inputs.addTo(&u, f.rows, rows, f.assets)

	members := f.where(func(asset int) bool { return !f.panel.Absent.At(rows-1, asset) })
	if (f.universe != nil || len(members) < len(f.assets)) && !slices.Equal(members, f.universe) {
		u.Universe, f.universe = members, members
	}
	err := f.addExposures(&u, rows)
	f.rows, f.named = rows, len(f.assets)
	return u, err
}

// pastOf returns the earlier returns of assets that enter the universe long after they listed.
func (f *feed) pastOf(joining []int) []risk.Cell {
	var cells []risk.Cell
	for _, asset := range joining {
		for t := range f.rows {
			if y := f.panel.Returns.At(t, asset); !math.IsNaN(y) {
				cells = append(cells, risk.Cell{Period: t, Asset: f.columns[asset], Return: y, Span: 1})
			}
		}
	}
	if len(cells) == 0 {
		return nil
	}
	for _, a := range f.tape.Amendments[:f.amendments] {
		if a.Asset = f.columns[a.Asset]; a.Asset >= f.named {
			cells = append(cells, a.Cell)
		}
	}
	return cells
}

// addReturns adds the new rows as screened, and amends the old ones. It lends the panel's own rows if it can.
func (f *feed) addReturns(u *risk.Update, rows int) {
	first := f.amendments
	for f.amendments < len(f.tape.Amendments) && f.tape.Amendments[f.amendments].Known < rows {
		f.amendments++
	}
	u.Returns = f.panel.Returns.Slice(f.rows, rows)
	if first == f.amendments && len(f.assets) == len(f.panel.Assets) && slices.IsSorted(f.assets) {
		return
	}
	raw := u.Returns
	u.Returns = kernel.NewMatrix(raw.Rows, len(f.assets))
	u.Returns.Gather(raw, f.assets)
	for _, a := range f.tape.Amendments[first:f.amendments] {
		if a.Asset = f.columns[a.Asset]; a.Asset < 0 {
			continue
		}
		if a.Period >= f.rows {
			u.Returns.Set(a.Period-f.rows, a.Asset, math.NaN())
		}
		u.Cells = append(u.Cells, a.Cell)
	}
}

func (f *feed) addExposures(u *risk.Update, rows int) error {
	first := rows - 1
	if f.pastExposures {
		first = f.rows
	}
	for row := first; row < rows; row++ {
		exposures, err := f.view.AtAmong(row, f.assets)
		if err != nil && row == rows-1 { // earlier rows may come before the first exposures
			return err
		}
		if err == nil && exposures != f.viewed {
			f.exposures, f.viewed = f.arrange(exposures), exposures
			u.Exposures = append(u.Exposures, f.exposures)
		}
	}
	return nil
}

func (f *feed) arrange(e *risk.Exposures) *risk.Exposures {
	if slices.IsSorted(f.candidates) {
		return e
	}
	arranged := &risk.Exposures{Date: e.Date}
	_, arranged.Values = e.Pick(f.candidates)
	for _, candidate := range f.candidates {
		arranged.Candidates = append(arranged.Candidates, e.Candidates[candidate])
	}
	return arranged
}

// outcome is one period's returns, as they are scored.
type outcome struct {
	columns []int
	returns []float64
}

// outcome returns those of the given columns that were in the universe before a row, and have a return over that
// one period. It depends on the data alone, so every model is scored on the same assets.
func (f *feed) outcome(row int, columns []int) outcome {
	o := outcome{make([]int, 0, len(columns)), make([]float64, 0, len(columns))}
	returns, unscored := f.panel.Returns.Row(row), f.tape.Unscored(row)
	for _, column := range columns {
		asset := f.assets[column]
		_, skipped := slices.BinarySearch(unscored, int32(asset))
		if !skipped && !math.IsNaN(returns[asset]) && !f.panel.Absent.At(row-1, asset) {
			o.columns, o.returns = append(o.columns, column), append(o.returns, returns[asset])
		}
	}
	return o
}
