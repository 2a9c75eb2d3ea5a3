package track

import (
	"context"
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// weigh returns the best weights of the given names, without those that get none.
func (s *search) weigh(_ context.Context, names []int) (portfolio, error) {
	weights, bound := make([]float64, len(names)), make([]bool, len(names))
	for range names {
		var free []int
		left := s.budget
		for a := range names {
			if bound[a] {
				left -= weights[a]
			} else {
				free = append(free, a)
			}
		}
		h := kernel.NewMatrix(len(free), len(free))
		rhs := make([]float64, len(free))
		for x, a := range free {
			for y, b := range free {
				h.Set(x, y, s.q.At(names[a], names[b])+1)
			}
			rhs[x] = -s.pull[names[a]]
			for b := range names {
				if bound[b] {
					rhs[x] -= weights[b] * s.q.At(names[a], names[b])
				}
			}
		}
		s.engine.Invert(h)
		unit, total := make([]float64, len(free)), 0.0
		for x, a := range free {
			weights[a] = 0
			for y, v := range h.Row(x) {
				weights[a] += v * rhs[y]
				unit[x] += v
			}
			left, total = left-weights[a], total+unit[x]
		}
		worst, by := none, slack
		for x, a := range free {
			weights[a] += left * unit[x] / total
			if over := max(s.floor-weights[a], weights[a]-s.ceiling); over > by {
				worst, by = a, over
			}
		}
		if worst == none {
			var p portfolio
			for a, w := range weights {
				if w > 1e-9 {
					p.names, p.weights = append(p.names, names[a]), append(p.weights, min(max(w, s.floor), s.ceiling))
				}
			}
			p.value = s.value(p.names, p.weights)
			return p, nil
		}
		bound[worst], weights[worst] = true, min(max(weights[worst], s.floor), s.ceiling)
	}
	for a := range weights {
		weights[a] = s.budget / float64(len(names))
	}
	return portfolio{names, weights, math.Max(s.value(names, weights), 0)}, nil
}
