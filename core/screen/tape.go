// Package screen decides, date by date, which returns a model should learn from and which assets it must forecast.
//
// Every decision uses only the rows up to the date on which it is made. Some are made late: a run of zeros is a halt
// only once it is long, and a jump is a bad print only once it is undone. Those amend the past from then on.
package screen

import (
	"cmp"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// The kinds of [data.Change] that screening makes.
const (
	Halt      = "halt"       // Value counts the periods, whose returns are taken as missing
	BadPrint  = "bad_print"  // Value is a return that models do not learn from
	Suspect   = "suspect"    // Value is a jump that was kept, as it cannot be told from a real one
	Listing   = "listing"    // Value counts the first returns of a new listing, which models do not learn from
	Delisting = "delisting"  // the asset has no returns from this date, and leaves the universe
	NoReturns = "no_returns" // the asset is left out
)

// Tape is a panel's screening, as events in the order in which they became known. Assets are the panel's columns.
type Tape struct {
	Amendments []Amendment
	BadPrints  []Amendment // those of them that remove one
	Moves      []Move
	Changes    []data.Change // by date
	Ragged     bool          // some asset that has returns lacks one, or loses one to screening

	unscored [][]int32 // by period: the assets whose number is no return over that one period
}

// Amendment replaces what the panel says of one return, from the close of period Known.
type Amendment struct {
	Known int
	risk.Cell
}

// Move is an asset's entry into the universe or its exit, at the close of period Known.
type Move struct {
	Known, Asset int
	In           bool
}

// Run screens a panel's first rows.
// An unscreened panel keeps every number, but still has a universe, spans and stated halts.
func Run(panel *data.Panel, rows int) *Tape {
	s := newScreener(panel)
	for period := range rows {
		s.period(period)
	}
	s.finish()
	slices.SortStableFunc(s.tape.Changes, func(a, b data.Change) int {
		return cmp.Or(a.From.Compare(b.From), cmp.Compare(a.Asset, b.Asset))
	})
	return s.tape
}

// Survey returns what screening finds in a panel.
func Survey(panel *data.Panel) []data.Change { return Run(panel, len(panel.Dates)).Changes }

// Unscored returns, ascending, the assets that have a number in the period but cannot be scored on it:
// they were known to be halted, or the return covers several periods. Bad prints are scored as they are.
func (t *Tape) Unscored(period int) []int32 { return t.unscored[period] }
