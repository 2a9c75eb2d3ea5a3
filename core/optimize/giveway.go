package optimize

import (
	"context"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// rounding is added to limits that are met only just. It is a last resort, as it is spent on dust.
const rounding = 1e-8

// giveWay solves a problem whose limits conflict, if the market has made them do so since the mandate's last trade.
// What halts put out of reach gives way first, and then the turnover, each by as little as will do.
func (m Mandate) giveWay(
	ctx context.Context, e *kernel.Engine, p qp.Problem, s Situation, conflict *qp.Conflict,
) (*qp.Solution, error) {
	halts := s.Drifted && m.isBlockedByHalts(ctx, e, p, s)
	if halts {
		if err := m.reachNearest(ctx, e, &p); err != nil {
			return nil, err
		}
	}
	switch last := len(p.Distances) - 1; {
	case m.limitsTurnover(s) && (halts || slices.Contains(conflict.Limits, p.Distances[last].Name)):
		least, err := stretch(ctx, e, p, last)
		if err != nil {
			return nil, err
		}
		if !halts {
			conflict.Reason = fmt.Sprintf("the other limits need a turnover of at least %.6g", least/2)
		}
	case !halts:
		return nil, conflict
	}
	if !s.Drifted {
		return nil, conflict
	}
	return solveTight(ctx, e, p)
}

// isBlockedByHalts reports whether no amount of trading meets the limits, though some would if nothing were halted.
func (m Mandate) isBlockedByHalts(ctx context.Context, e *kernel.Engine, p qp.Problem, s Situation) bool {
	if !slices.Contains(s.Statuses, portfolio.Halted) {
		return false
	}
	p.Risk, p.Center, p.Linear = &risk.Model{Specific: slices.Repeat([]float64{1}, len(s.Held))}, nil, nil
	if m.limitsTurnover(s) {
		p.Distances = p.Distances[:len(p.Distances)-1]
	}
	if _, err := qp.Solve(ctx, e, p); err == nil {
		return false
	}
	p.Lower, p.Upper = slices.Clone(p.Lower), slices.Clone(p.Upper)
	for i, status := range s.Statuses {
		if status == portfolio.Halted {
			lower, upper := m.bounds(s, i)
			p.Lower[i], p.Upper[i] = min(lower, s.Held[i]), max(upper, s.Held[i])
		}
	}
	_, err := qp.Solve(ctx, e, p)
	return err == nil
}

// reachNearest widens the limits to take in the portfolio that breaks them least, by the sum of squares, and then
// the limit on its gross size. The first limit, on what is invested, gives way only to the bounds on the weights.
func (m Mandate) reachNearest(ctx context.Context, e *kernel.Engine, p *qp.Problem) error {
	assets, invested := len(p.Lower), &p.Limits[0]
	least, most := kernel.Dot(p.Lower, invested.Coefficients), kernel.Dot(p.Upper, invested.Coefficients)
	invested.Lower = min(max(invested.Lower, least), most)
	invested.Upper = invested.Lower

	// Each other limit gets a variable that makes up for its breach, and only those have a variance.
	breaches := func(v float64) []float64 { return slices.Repeat([]float64{v}, len(p.Limits)-1) }
	elastic := qp.Problem{
		Risk:  &risk.Model{Specific: slices.Concat(make([]float64, assets), breaches(1))},
		Lower: slices.Concat(p.Lower, breaches(math.Inf(-1))), Upper: slices.Concat(p.Upper, breaches(math.Inf(1))),
	}
	for k, l := range p.Limits {
		if l.Coefficients = slices.Concat(l.Coefficients, breaches(0)); k > 0 {
			l.Coefficients[assets+k-1] = 1
		}
		elastic.Limits = append(elastic.Limits, l)
	}
	nearest, err := qp.Solve(ctx, e, elastic)
	if err != nil {
		return err
	}
	for k := 1; k < len(p.Limits); k++ {
		l := &p.Limits[k]
		value := kernel.Dot(l.Coefficients, nearest.Weights)
		l.Lower, l.Upper = min(l.Lower, value), max(l.Upper, value)
	}
	if m.MaxGross != nil {
		_, err = stretch(ctx, e, *p, 0)
	}
	return err
}

// stretch returns the least that the k-th distance can be under the limits and the distances before it, and raises
// its maximum to that.
func stretch(ctx context.Context, e *kernel.Engine, p qp.Problem, k int) (least float64, _ error) {
	d := &p.Distances[k]
	p.Risk, p.Linear = &risk.Model{Specific: make([]float64, len(p.Lower))}, nil
	p.Distances = append(slices.Clone(p.Distances[:k]), qp.Distance{From: d.From, Cost: 1, Max: math.Inf(1)})
	shortest, err := solveTight(ctx, e, p)
	if err != nil {
		return 0, err
	}
	d.Max = max(d.Max, shortest.Objective)
	return shortest.Objective, nil
}

// solveTight solves a problem whose limits may leave no room for rounding. If they do not, it widens them in place.
func solveTight(ctx context.Context, e *kernel.Engine, p qp.Problem) (*qp.Solution, error) {
	if solution, err := qp.Solve(ctx, e, p); err == nil {
		return solution, nil
	}
	for k := range p.Limits[1:] {
		p.Limits[k+1].Lower -= rounding
		p.Limits[k+1].Upper += rounding
	}
	for k := range p.Distances {
		p.Distances[k].Max += rounding
	}
	return qp.Solve(ctx, e, p)
}
