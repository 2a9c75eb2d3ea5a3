// Package portfolio is the simulator that every job shares: weights drift with prices, holdings that cannot trade
// are frozen, and costs follow turnover.
//
// Rows are a panel's. A portfolio that is first held in a row is bought at the close of the row before.
package portfolio

import (
	"math"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/screen"
)

// Status says what can be done with an asset at a close, from what is known by then.
type Status uint8

// The statuses.
const (
	Unlisted Status = iota // it has no return yet, or has left the market; a holding is cashed at its last price
	Halted                 // it has no price, or is known to be halted; a holding is frozen
	Outside                // it trades, but is no member of the universe
	Eligible
)

// Market is a panel as a trader meets it. Any number of goroutines may read it.
type Market struct {
	Dates          []time.Time
	Assets         []string
	PeriodsPerYear float64

	// Returns are simple and unscreened, with NaN where there is no price. A move across a gap is dated at its end.
	Returns kernel.Matrix

	statuses []Status // by the row before which they hold, and then by asset
}

// NewMarket returns the market of a panel, all of whose rows the tape has screened.
func NewMarket(panel *data.Panel, tape *screen.Tape) *Market {
	rows, assets := len(panel.Dates), len(panel.Assets)
	m := &Market{
		Dates: panel.Dates, Assets: panel.Assets, PeriodsPerYear: panel.PeriodsPerYear,
		Returns: panel.Returns.Clone(), statuses: make([]Status, (rows+1)*assets),
	}
	panel.MakeSimple(m.Returns.Data)
	goneFrom := make([]int, assets) // the row at whose close an asset has left, unless it shows life before
	for row := range rows {
		statuses, returns := m.Statuses(row+1), m.Returns.Row(row)
		for i, r := range returns {
			priced, halted := !math.IsNaN(r), panel.Halted.At(row, i)
			if priced || halted && goneFrom[i] > 0 {
				goneFrom[i] = row + screen.GoneRun
			}
			switch {
			case row >= goneFrom[i]:
			case halted || !priced:
				statuses[i] = Halted
			case panel.Absent.At(row, i):
				statuses[i] = Outside
			default:
				statuses[i] = Eligible
			}
		}
		for _, i := range tape.Unscored(row) {
			if returns[i] == 0 && !panel.Unscreened { // any other number ends a gap or a halt
				statuses[i] = Halted
			}
		}
	}
	return m
}

// Statuses returns each asset's status at the close before a row, which may be one past the last.
func (m *Market) Statuses(row int) []Status {
	return m.statuses[row*len(m.Assets) : (row+1)*len(m.Assets)]
}

// Eligible returns the assets that a job may choose among for a portfolio that is first held in a row.
func (m *Market) Eligible(row int) []int {
	var assets []int
	for i, status := range m.Statuses(row) {
		if status == Eligible {
			assets = append(assets, i)
		}
	}
	return assets
}

// Return returns what the holdings earn in a row. An asset with no price does not move.
func (m *Market) Return(row int, h Holdings) (total float64) {
	returns := m.Returns.Row(row)
	for i, asset := range h.Assets {
		if r := returns[asset]; !math.IsNaN(r) {
			total += h.Weights[i] * r
		}
	}
	return total
}
