package backtest

import (
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// feed hands an estimator each row once, as the walk reaches it, so that it never holds a row from its future.
type feed struct {
	panel         *data.Panel
	view          *data.View
	pastExposures bool // the estimator wants those of every date

	rows      int             // handed over so far
	exposures *risk.Exposures // the latest handed over
}

// advance returns what becomes known by the close of the given number of rows.
func (f *feed) advance(rows int) (risk.Update, error) {
	u := risk.Update{Dates: f.panel.Dates[f.rows:rows:rows], Returns: f.panel.Returns.Slice(f.rows, rows)}
	if f.rows == 0 {
		u.Assets = f.panel.Assets
	}
	first := rows - 1
	if f.pastExposures {
		first = f.rows
	}
	for row := first; row < rows; row++ {
		exposures, err := f.view.At(row)
		if err != nil && row == rows-1 { // earlier rows may come before the first exposures
			return u, err
		}
		if err == nil && exposures != f.exposures {
			u.Exposures, f.exposures = append(u.Exposures, exposures), exposures
		}
	}
	f.rows = rows
	return u, nil
}
