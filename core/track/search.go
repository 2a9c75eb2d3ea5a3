package track

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// portfolio is some of a search's candidates, with their best weights.
type portfolio struct {
	names   []int
	weights []float64
	value   float64
}

// search looks for the names that minimise the tracking variance plus toll·‖w − held‖₁, within the limits.
type search struct {
	engine *kernel.Engine
	limits
	tracking
	unit float64 // the variance by which Q is scaled to a mean diagonal of 1
	held []float64
	toll float64
}

func newSearch(e *kernel.Engine, l limits, v tracking, held []float64) *search {
	unit := tiny
	for j := range v.q.Rows {
		unit += v.q.At(j, j) / float64(v.q.Rows)
	}
	v.scale(1 / unit)
	l.floor = max(l.floor, l.budget-float64(l.most-1)*l.ceiling-slack/2) // what the cap leaves of the budget
	return &search{engine: e, limits: l, tracking: v, unit: unit, held: held}
}

const (
	leastGain = 1e-8 // of a move, in the units of Q: about that of a weight of 0.01%
	trials    = 6    // moves solved exactly, before a portfolio counts as the best near by
)

// run returns the best portfolio that it finds. It starts from the first candidates, and then shakes the best so far
// out of its hollow, as often as is cheap.
func (s *search) run(ctx context.Context, seed uint64) (portfolio, error) {
	const mostShakes, effort = 20, 20_000
	random := rand.New(rand.NewPCG(seed, 0))
	best, err := s.improve(ctx, upTo(max(s.fewest, s.most/2)))
	for range min(mostShakes, effort/(s.most*s.most)) {
		if err != nil {
			break
		}
		kept := pick(best.names, random.Perm(len(best.names))[:len(best.names)/2])
		var next portfolio
		next, err = s.improve(ctx, padded(kept, random.Perm(s.q.Rows), len(best.names)))
		if next.value < best.value-leastGain {
			best = next
		}
	}
	return best, err
}

// rebalance returns the best portfolio under the toll, starting from both the holdings and the best without it.
func (s *search) rebalance(ctx context.Context, free portfolio) (portfolio, error) {
	held := slices.DeleteFunc(ranked(s.held)[:s.most], func(j int) bool { return s.held[j] == 0 })
	near, err := s.improve(ctx, padded(held, upTo(s.q.Rows), s.fewest))
	if err != nil {
		return near, err
	}
	far, err := s.weigh(ctx, free.names)
	if err != nil || near.value <= far.value {
		return near, err
	}
	return s.improve(ctx, far.names)
}

// improve adds, drops and swaps names for as long as that pays.
func (s *search) improve(ctx context.Context, names []int) (portfolio, error) {
	p, err := s.weigh(ctx, names)
	for better := true; better && err == nil; err = ctx.Err() {
		better = false
		for names, least := range s.neighbours(p) {
			next, err := s.weigh(ctx, names)
			if err != nil {
				return p, err
			}
			if gain := p.value - next.value; gain > least {
				p, better = next, !s.tired(gain, next)
				break
			}
		}
	}
	return p, err
}

// tired reports that a step has gained too little for what the next would cost, which grows fast with the names.
func (s *search) tired(gain float64, p portfolio) bool {
	const cheap = 100 // names
	k := float64(len(p.names))
	return k > cheap && gain < 2e-9*k*k*(p.value+s.constant+s.toll)
}

// neighbours yields sets of names to try, each with the least gain that it must bring. A large portfolio would take
// long a move at a time, so it first tries many at once.
func (s *search) neighbours(p portfolio) iter.Seq2[[]int, float64] {
	return func(yield func([]int, float64) bool) {
		additions, others := s.moves(p)
		batch := s.most / 10
		batches := []int{min(batch, s.most-len(p.names)), batch}
		for kind, moves := range [][]move{additions, others} {
			for count := min(len(moves), batches[kind]); count > 1; count /= 3 {
				if next := apply(p.names, moves[:count]); len(next) >= s.fewest && !yield(next, max(moves[0].gain/2, leastGain)) {
					return
				}
			}
			for i, m := range moves[:min(len(moves), trials)] {
				least := leastGain
				if m.in == none {
					least = -leastGain / 2 // a name must earn its place
				}
				if !yield(apply(p.names, moves[i:i+1]), least) {
					return
				}
			}
		}
	}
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

// variance returns a portfolio's tracking variance per period.
func (s *search) variance(p portfolio) float64 {
	untolled := *s
	untolled.toll = 0
	return max(untolled.value(p.names, p.weights)+s.constant, 0) * s.unit
}

// charge returns the toll for holding a weight of a candidate, over that for holding none.
func (s *search) charge(j int, weight float64) float64 {
	return s.toll * (math.Abs(weight-s.held[j]) - s.held[j])
}
