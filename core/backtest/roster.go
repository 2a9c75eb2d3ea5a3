package backtest

import (
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
)

// roster follows which assets an estimator has been told of, and which of those are in the universe.
// An asset gets its column when it first enters the universe, so not even its name comes early.
type roster struct {
	moves   []screen.Move // still to come
	assets  []int         // the panel's, by column
	columns []int         // by the panel's asset; −1 until it joins
	in      []bool        // by the panel's asset
	ranks   []int         // by the panel's asset: the order of those that join together
}

func newRoster(tape *screen.Tape, assets int) roster {
	return roster{
		moves: tape.Moves, columns: slices.Repeat([]int{-1}, assets), in: make([]bool, assets),
		ranks: risk.FullSet(assets).Candidates,
	}
}

// advance takes in the given number of rows.
func (r *roster) advance(rows int) {
	var joining []int
	for ; len(r.moves) > 0 && r.moves[0].Known < rows; r.moves = r.moves[1:] {
		move := r.moves[0]
		r.in[move.Asset] = move.In
		if r.columns[move.Asset] < 0 {
			joining = append(joining, move.Asset)
		}
	}
	slices.SortFunc(joining, func(a, b int) int { return r.ranks[a] - r.ranks[b] })
	for _, asset := range slices.Compact(joining) {
		r.columns[asset], r.assets = len(r.assets), append(r.assets, asset)
	}
}

// grows reports whether an asset would join on advancing to the given number of rows.
func (r *roster) grows(rows int) bool {
	for i := 0; i < len(r.moves) && r.moves[i].Known < rows; i++ {
		if r.columns[r.moves[i].Asset] < 0 {
			return true
		}
	}
	return false
}

// where returns the columns whose asset of the panel passes a test.
func (r *roster) where(test func(asset int) bool) []int {
	columns := make([]int, 0, len(r.assets))
	for column, asset := range r.assets {
		if test(asset) {
			columns = append(columns, column)
		}
	}
	return columns
}

// live returns the columns that need a forecast.
func (r *roster) live() []int { return r.where(func(asset int) bool { return r.in[asset] }) }
