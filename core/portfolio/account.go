package portfolio

import (
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// CheckCost refuses a setting of cost that is negative, or must be meant in percent or basis points.
func CheckCost(cost float64) error {
	const highest = 0.05 // far above any market's
	if cost >= 0 && cost <= highest {
		return nil
	}
	return risk.OptionErrorf("cost", "must be a fraction of the value traded, from 0 to %v; 10 basis points are 0.001",
		highest)
}

// Account is one portfolio on its way through a market. It belongs to one goroutine.
type Account struct {
	market *Market
	cost   float64
	held   Holdings
	spare  Holdings
	traded float64 // since the last period
	opened bool    // it has held something
	ledger Ledger
}

// Open returns an account that starts with the given holdings, and pays cost on each unit of value bought or sold.
func (m *Market) Open(start Holdings, cost float64) *Account {
	return &Account{
		market: m, cost: cost, held: start.Clone(), opened: len(start.Assets) > 0,
		ledger: Ledger{PeriodsPerYear: m.PeriodsPerYear},
	}
}

// Held returns the present weights, which are valid until the account next changes.
func (a *Account) Held() Holdings { return a.held }

// Rebalance trades towards the target at the close before a row, and returns the value bought and sold.
//
// A halted asset keeps the weight that it has, and an unlisted one gets none. The other long positions are scaled to
// make up the target's long total, and the short ones its short total.
func (a *Account) Rebalance(row int, target Holdings) (traded float64) {
	statuses := a.market.Statuses(row)
	var long, short side
	for i, weight := range target.Weights {
		long.add(statuses[target.Assets[i]], max(weight, 0))
		short.add(statuses[target.Assets[i]], max(-weight, 0))
	}
	for i, weight := range a.held.Weights {
		if statuses[a.held.Assets[i]] == Halted {
			long.frozen, short.frozen = long.frozen+max(weight, 0), short.frozen+max(-weight, 0)
		}
	}
	next := Holdings{a.spare.Assets[:0], a.spare.Weights[:0]}
	longScale, shortScale := long.scale(), short.scale()
	for p := range a.held.Beside(target) {
		switch status := statuses[p.Asset]; {
		case status == Halted:
			p.To = p.From
		case status == Unlisted:
			p.From, p.To = 0, 0 // cashed, which is no trade
		case p.To > 0:
			p.To *= longScale
		default:
			p.To *= shortScale
		}
		traded += math.Abs(p.To - p.From)
		next.Add(p.Asset, p.To)
	}
	a.held, a.spare, a.traded = next, a.held, a.traded+traded
	return traded
}

// side is the long or the short part of a target.
type side struct {
	free    float64 // the target's weight in assets that trade
	blocked float64 // its weight in the others
	frozen  float64 // what is held there, and must stay
}

func (s *side) add(status Status, wanted float64) {
	if status == Halted || status == Unlisted {
		s.blocked += wanted
	} else {
		s.free += wanted
	}
}

// scale is exactly 1 for a target that allows for what is frozen, so that its limits hold to the bit.
func (s side) scale() float64 {
	if s.free == 0 {
		return 0
	}
	return max(0, 1+(s.blocked-s.frozen)/s.free)
}

// Hold earns a row's returns, lets the weights drift, and returns the period's return before costs.
// A portfolio that loses all its value is left with nothing.
func (a *Account) Hold(row int) float64 {
	traded, turnover := a.traded, a.traded/2
	if !a.opened {
		turnover, a.opened = 0, len(a.held.Assets) > 0
	}
	gross := a.Drift(row)
	a.ledger.add(a.market.Dates[row], gross, gross-a.cost*traded*(1+gross), turnover)
	return gross
}

// Drift is [Account.Hold] without an entry in the ledger.
func (a *Account) Drift(row int) float64 {
	gross := a.market.Return(row, a.held)
	if a.traded = 0; gross <= -1 {
		a.held = Holdings{}
	}
	returns, shrink := a.market.Returns.Row(row), 1/(1+gross)
	for i, asset := range a.held.Assets {
		growth := shrink
		if r := returns[asset]; !math.IsNaN(r) {
			growth *= 1 + r
		}
		a.held.Weights[i] *= growth
	}
	return gross
}

// Ledger returns the periods held so far.
func (a *Account) Ledger() Ledger { return a.ledger }
