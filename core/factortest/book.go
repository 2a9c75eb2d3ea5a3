package factortest

import (
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
)

// book is an account for each group of a sort.
type book struct {
	w         *walk
	weighting Weighting
	accounts  []*portfolio.Account
	targets   []portfolio.Holdings
	open      bool // it has traded
}

func newBook(w *walk, weighting Weighting, groups int) book {
	b := book{w: w, weighting: weighting, targets: make([]portfolio.Holdings, groups)}
	for range groups {
		b.accounts = append(b.accounts, w.Market.Open(portfolio.Holdings{}, w.Cost))
	}
	return b
}

// aim sets each account's target, and reports whether all have a member. By value, an asset without one is left out.
func (b *book) aim(groups []rank.Group) (full bool) {
	var values []float64
	if b.weighting == ByValue {
		values = b.w.MarketValues.Row(b.w.period - 1)
	}
	full = true
	for g, group := range groups {
		target, total := portfolio.Holdings{Assets: b.targets[g].Assets[:0], Weights: b.targets[g].Weights[:0]}, 0.0
		for i, asset := range group.Assets {
			weight := group.Shares[i]
			if values != nil {
				weight *= values[asset]
			}
			if weight > 0 {
				target.Assets, target.Weights = append(target.Assets, asset), append(target.Weights, weight)
				total += weight
			}
		}
		scale := 1 / total
		for i := range target.Weights {
			target.Weights[i] *= scale
		}
		b.targets[g], full = target, full && total > 0
	}
	return full
}

func (b *book) trade() {
	for g, account := range b.accounts {
		account.Rebalance(b.w.period, b.targets[g])
	}
	b.open = true
}
