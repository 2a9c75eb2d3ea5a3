package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// Situation is what is known at one close. Each slice but Limits has an element for each asset that Risk covers.
type Situation struct {
	Risk     *risk.Model
	Names    []string
	Statuses []portfolio.Status // a halted asset keeps its weight, whatever the bounds; only an eligible one is bought
	Held     []float64
	Cost     float64 // per unit bought or sold
	Drifted  bool    // Held is the mandate's own last choice, as prices have moved it

	Expected  []float64 // per period; may be nil
	Benchmark []float64 // may be nil
	Limits    []Limit
}

// Choice is the best portfolio.
type Choice struct {
	Weights  []float64
	Risk     float64 // the standard deviation of one period's return, less the benchmark's
	Expected float64 // its mean; NaN without expected returns
	Usage    []Usage // of the mandate's gross and turnover limits, and then the situation's

	Conflict *qp.Conflict // why limits had to give way; usually nil
}

// Usage is where a portfolio stands against a limit.
type Usage struct {
	Name            string
	Value, Min, Max float64 // an open side is infinite
	Binding         bool
}

// Breach returns how far the value lies beyond the limit, or 0 if no further than rounding takes it.
func (u Usage) Breach() float64 {
	if breach := max(u.Min-u.Value, u.Value-u.Max); breach > 10*rounding {
		return breach
	}
	return 0
}

// Solve returns the best portfolio that the mandate allows. If it allows none, the error is a *qp.Conflict.
// But once the holdings have Drifted, limits give way to halts and MaxTurnover to drift, by as little as will do.
func (m Mandate) Solve(ctx context.Context, e *kernel.Engine, s Situation) (*Choice, error) {
	p := qp.Problem{Risk: s.Risk, Center: s.Benchmark}
	m.addBounds(&p, s)
	if err := m.checkBounds(p, s); err != nil {
		return nil, err
	}
	m.addLimits(&p, s)
	m.addObjective(&p, s)
	solution, err := qp.Solve(ctx, e, p)
	conflict, _ := errors.AsType[*qp.Conflict](err)
	if conflict != nil {
		solution, err = m.giveWay(ctx, e, p, s, conflict)
	}
	if err != nil {
		return nil, err
	}
	active := less(solution.Weights, s.Benchmark)
	c := &Choice{
		Weights: solution.Weights, Risk: math.Sqrt(s.Risk.Variance(active)), Expected: math.NaN(), Conflict: conflict,
	}
	if s.Expected != nil {
		c.Expected = kernel.Dot(s.Expected, active)
	}
	use := func(name string, value, low, high float64) {
		c.Usage = append(c.Usage, Usage{name, value, low, high, value < low+rounding || value > high-rounding})
	}
	if invested := valueOr(m.Invested, 1); p.Limits[0].Lower != invested { // it has given way
		use("invested", p.Limits[0].Lower, invested, invested)
	}
	if m.MaxGross != nil {
		use("max_gross", norm(c.Weights), math.Inf(-1), *m.MaxGross)
	}
	if m.limitsTurnover(s) {
		use("max_turnover", norm(less(c.Weights, s.Held))/2, math.Inf(-1), *m.MaxTurnover)
	}
	for _, l := range s.Limits {
		use(l.Name, kernel.Dot(l.Exposures, active), valueOr(l.Min, math.Inf(-1)), valueOr(l.Max, math.Inf(1)))
	}
	return c, nil
}

// bounds returns those of an asset that can be bought.
func (m Mandate) bounds(s Situation, asset int) (lower, upper float64) {
	lower, upper = m.MinWeight, valueOr(m.MaxWeight, math.Inf(1))
	if band := m.MaxActiveWeight; band != nil {
		return max(lower, s.Benchmark[asset]-*band), min(upper, s.Benchmark[asset]+*band)
	}
	return lower, upper
}

func (m Mandate) addBounds(p *qp.Problem, s Situation) {
	top, band := valueOr(m.MaxWeight, math.Inf(1)), valueOr(m.MaxActiveWeight, math.Inf(1))
	p.Lower, p.Upper = make([]float64, len(s.Held)), make([]float64, len(s.Held))
	frozen := 0.0
	for i, status := range s.Statuses {
		switch status {
		case portfolio.Halted:
			p.Lower[i], p.Upper[i], frozen = s.Held[i], s.Held[i], frozen+math.Abs(s.Held[i])
		case portfolio.Eligible:
			p.Lower[i], p.Upper[i] = m.bounds(s, i)
		}
	}
	p.LowerName, p.UpperName = spell("min_weight", m.MinWeight), "the weights that cannot be bought"
	switch {
	case m.MaxActiveWeight != nil:
		active := spell("max_active_weight", band)
		if p.LowerName, p.UpperName = p.LowerName+" with "+active, active; m.MaxWeight != nil {
			p.UpperName = spell("max_weight", top) + " with " + active
		}
	case m.MaxWeight != nil:
		p.UpperName = spell("max_weight", top)
	}
	if frozen > 0 {
		p.LowerName += fmt.Sprintf(" (with %.4g frozen in halted assets)", frozen)
	}
}

// checkBounds names an asset whose band around the benchmark lies outside the bounds on every weight.
func (m Mandate) checkBounds(p qp.Problem, s Situation) error {
	for i, lower := range p.Lower {
		if lower <= p.Upper[i] {
			continue
		}
		bound := spell("min_weight", m.MinWeight)
		if lower > m.MinWeight {
			bound = spell("max_weight", *m.MaxWeight)
		}
		return &qp.Conflict{
			Limits: []string{bound, spell("max_active_weight", *m.MaxActiveWeight)},
			Reason: fmt.Sprintf("%s has %.6g of the benchmark, so its weight must be at least %.6g and at most %.6g",
				s.Names[i], s.Benchmark[i], lower, p.Upper[i]),
		}
	}
	return nil
}

func (m Mandate) addLimits(p *qp.Problem, s Situation) {
	invested := valueOr(m.Invested, 1)
	p.Limits = []qp.Limit{{
		Name: spell("invested", invested), Coefficients: slices.Repeat([]float64{1}, len(s.Held)),
		Lower: invested, Upper: invested,
	}}
	for _, l := range s.Limits {
		name, origin := fmt.Sprintf("the limit on %q", l.Name), kernel.Dot(s.Benchmark, l.Exposures)
		if s.Benchmark != nil {
			name += fmt.Sprintf(" (around the benchmark's %.4g)", origin)
		}
		p.Limits = append(p.Limits, qp.Limit{
			Name: name, Coefficients: l.Exposures,
			Lower: origin + valueOr(l.Min, math.Inf(-1)), Upper: origin + valueOr(l.Max, math.Inf(1)),
		})
	}
	if m.MaxGross != nil {
		p.Distances = append(p.Distances, qp.Distance{Name: spell("max_gross", *m.MaxGross), Max: *m.MaxGross})
	}
}

// addObjective divides the mandate's by its horizon and risk aversion, and adds the turnover limit beside the cost.
func (m Mandate) addObjective(p *qp.Problem, s Situation) {
	trades, aversion := qp.Distance{From: s.Held, Max: math.Inf(1)}, m.RiskAversion
	if s.Expected != nil {
		aversion = cmp.Or(aversion, DefaultRiskAversion)
		for _, mean := range s.Expected {
			p.Linear = append(p.Linear, -mean/aversion)
		}
	}
	if aversion > 0 {
		trades.Cost = s.Cost / aversion / float64(max(m.Horizon, 1))
	}
	if m.limitsTurnover(s) {
		trades.Name, trades.Max = spell("max_turnover", *m.MaxTurnover), 2**m.MaxTurnover
	}
	if trades.Cost > 0 || m.limitsTurnover(s) {
		p.Distances = append(p.Distances, trades)
	}
}

func (m Mandate) limitsTurnover(s Situation) bool { return m.MaxTurnover != nil && norm(s.Held) > 0 }

// less returns x − y, where nil is zero.
func less(x, y []float64) []float64 {
	difference := slices.Clone(x)
	for i := range y {
		difference[i] -= y[i]
	}
	return difference
}

func norm(x []float64) (sum float64) {
	for _, v := range x {
		sum += math.Abs(v)
	}
	return sum
}
