package track

import (
	"context"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// portfolio is some of a search's candidates, with their best weights.
type portfolio struct {
	names   []int
	weights []float64
	value   float64
}

// search looks for the names that minimise wᵀ·Q·w + 2·pullᵀ·w + toll·‖w − held‖₁ within the limits.
// Q is the covariance of the candidates' returns over the index's, scaled to a mean diagonal of 1.
type search struct {
	engine *kernel.Engine
	limits
	q          kernel.Matrix
	pull, held []float64 // the pull is that of the frozen holdings
	toll       float64
}

const (
	leastGain = 1e-12 // of a move, in the units of Q
	trials    = 6     // moves solved exactly, before a portfolio counts as the best near by
)

// improve adds, drops and swaps names for as long as that pays.
func (s *search) improve(ctx context.Context, p portfolio) (portfolio, error) {
	for better := true; better; {
		better = false
		for _, m := range s.moves(p) {
			next, err := s.weigh(ctx, m.apply(p.names))
			if err != nil {
				return p, err
			}
			if better = next.value < p.value-leastGain; better {
				p = next
				break
			}
		}
	}
	return p, ctx.Err()
}

// start returns a first portfolio within the limits, by forward selection without the bounds.
func (s *search) start(ctx context.Context) (portfolio, error) {
	loose := *s
	loose.floor, loose.ceiling, loose.fewest, loose.most, loose.toll = 0, 1, 1, s.fewest, 0
	first := 0
	for j := range s.q.Rows {
		if s.value([]int{j}, []float64{s.budget}) < s.value([]int{first}, []float64{s.budget}) {
			first = j
		}
	}
	p, err := loose.weigh(ctx, []int{first})
	if err != nil {
		return p, err
	}
	if p, err = loose.improve(ctx, p); err != nil {
		return p, err
	}
	for j := 0; len(p.names) < s.fewest; j++ {
		if !slices.Contains(p.names, j) {
			p.names = append(p.names, j)
		}
	}
	return s.weigh(ctx, p.names)
}

// value returns the objective, less a constant.
func (s *search) value(names []int, weights []float64) float64 {
	sum := 0.0
	for a, i := range names {
		row, product := s.q.Row(i), 2*s.pull[i]
		for b, j := range names {
			product += row[j] * weights[b]
		}
		sum += weights[a]*product + s.charge(i, weights[a])
	}
	return sum
}

// charge returns the toll for holding a weight of a candidate, over that for holding none.
func (s *search) charge(j int, weight float64) float64 {
	return s.toll * (math.Abs(weight-s.held[j]) - s.held[j])
}
