package optimize

import (
	"context"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// stretchTurnover takes a problem with a conflict, whose last distance is the turnover. If more turnover would
// resolve that, it puts the amount into the conflict and, if allowed, returns the best portfolio that trades no more.
func stretchTurnover(
	ctx context.Context, e *kernel.Engine, p qp.Problem, conflict *qp.Conflict, allowed bool,
) (*qp.Solution, error) {
	last := len(p.Distances) - 1
	trades := &p.Distances[last]
	if !slices.Contains(conflict.Limits, trades.Name) {
		return nil, conflict
	}
	least := p
	least.Risk, least.Linear = &risk.Model{Specific: make([]float64, len(trades.From))}, nil
	least.Distances = append(slices.Clone(p.Distances[:last]), qp.Distance{From: trades.From, Cost: 1, Max: math.Inf(1)})
	repair, err := qp.Solve(ctx, e, least)
	if err != nil {
		return nil, err
	}
	conflict.Reason = fmt.Sprintf("the other limits need a turnover of at least %.6g", repair.Objective/2)
	if !allowed {
		return nil, conflict
	}
	trades.Max = repair.Objective
	if solution, err := qp.Solve(ctx, e, p); err == nil {
		return solution, nil
	}
	const rounding = 1e-8 // of the least turnover; it is a last resort, as it is spent on dust
	trades.Max += rounding
	return qp.Solve(ctx, e, p)
}
