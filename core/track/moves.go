package track

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// none stands for the missing half of a move that only adds or only drops.
const none = -1

// move replaces the name at a place of a portfolio by a candidate.
type move struct {
	out, in int
	gain    float64 // as estimated
}

// apply returns the names after the given moves, but for those that clash with an earlier one.
func apply(names []int, moves []move) []int {
	next := slices.Clone(names)
	for _, m := range moves {
		switch {
		case m.in != none && slices.Contains(next, m.in):
		case m.out == none:
			next = append(next, m.in)
		case next[m.out] == names[m.out]:
			next[m.out] = m.in
		}
	}
	return slices.DeleteFunc(next, func(j int) bool { return j == none })
}

// stiff is the curvature that stands in for a constraint while moves are ranked.
const stiff = 1e3

// tableau is the regression of every candidate on a portfolio's names. From it, a rank-one formula gives the gain
// of any move with all the other weights adjusted. The budget, and each weight that is at a bound or is not worth
// trading, are held in place by a stiff spring.
type tableau struct {
	inverse  kernel.Matrix // k×k: of the names' Q, with the springs
	slopes   kernel.Matrix // k×m
	residual []float64     // m: the variance that the names leave of each candidate
	descent  []float64     // m: half the gain per unit of weight moved to each
	springs  []float64     // k
	inside   []bool        // m
}

func (s *search) newTableau(p portfolio) (t tableau, ok bool) {
	k, m := len(p.names), s.q.Cols
	t = tableau{inverse: kernel.NewMatrix(k, k), slopes: kernel.NewMatrix(k, m), springs: make([]float64, k)}
	t.descent = floats.ScaleTo(make([]float64, m), -1, s.pull)
	rows := kernel.NewMatrix(k, m)
	t.inside = make([]bool, m)
	for a, i := range p.names {
		t.inside[i] = true
		floats.AddScaled(t.descent, -p.weights[a], s.q.Row(i))
		copy(rows.Row(a), s.q.Row(i))
		floats.AddConst(stiff, rows.Row(a))
	}
	t.inverse.Gather(rows, p.names)
	floats.AddConst(-s.pin(p, t), t.descent)
	for a, spring := range t.springs {
		t.inverse.Row(a)[a] += spring
	}
	if math.IsNaN(s.engine.Invert(t.inverse)) {
		return t, false
	}
	s.engine.Mul(t.slopes, t.inverse, rows)
	explained := kernel.NewMatrix(1, m)
	s.engine.ColumnDots(explained, t.slopes, rows)
	t.residual = explained.Row(0)
	for j, v := range t.residual {
		t.residual[j] = s.q.At(j, j) + stiff - v
	}
	return t, true
}

// pin sets the springs, and returns the price of the budget. If no weight is free, that is set by the name that would
// lose least from being cut, which is left free to pay for an addition.
func (s *search) pin(p portfolio, t tableau) (price float64) {
	price, payer, free := math.Inf(1), none, false
	for a, i := range p.names {
		w := p.weights[a]
		if w > s.floor+slack && w < s.ceiling-slack && (s.toll == 0 || math.Abs(w-s.held[i]) > slack) {
			free = true
		} else {
			t.springs[a] = stiff
		}
		if loss := t.descent[i] - math.Copysign(s.toll/2, w-s.held[i]-slack); w > s.floor+slack && loss < price {
			price, payer = loss, a
		}
	}
	if payer == none {
		return t.descent[p.names[0]]
	}
	if !free && len(p.names) < s.most {
		t.springs[payer] = 0
	}
	return price
}

// moves returns the promising additions, as many as there is room for, and then the swaps and drops, best first.
func (s *search) moves(p portfolio) (additions, others []move) {
	t, ok := s.newTableau(p)
	if !ok {
		return nil, nil
	}
	for j := range s.q.Cols {
		if gain := s.entry(j, t.descent[j], t.residual[j]); gain > leastGain && !t.inside[j] && len(p.names) < s.most {
			additions = append(additions, move{none, j, gain})
		}
	}
	for a, i := range p.names {
		w, curvature := p.weights[a], 1/t.inverse.At(a, a)
		loss := w*w*(curvature-t.springs[a]) + 2*w*t.descent[i] - s.charge(i, w)
		if len(p.names) > s.fewest && loss < leastGain/2 {
			others = append(others, move{a, none, -loss})
		}
		if swap := s.bestSwap(t, a, w, loss); swap.in != none {
			others = append(others, swap)
		}
	}
	byGain := func(a, b move) int { return cmp.Compare(b.gain, a.gain) }
	slices.SortStableFunc(additions, byGain)
	slices.SortStableFunc(others, byGain)
	return additions, others
}

// bestSwap returns the best replacement for the name at a place, given its weight and the loss from dropping it.
func (s *search) bestSwap(t tableau, place int, w, loss float64) move {
	best, curvature := move{place, none, leastGain}, 1/t.inverse.At(place, place)
	for j, slope := range t.slopes.Row(place) {
		u := slope * curvature
		descent, residual := t.descent[j]+u*w, t.residual[j]+u*slope
		if descent*math.Abs(descent) <= (loss+best.gain)*residual && s.held[j] == 0 || t.inside[j] {
			continue
		}
		if gain := s.entry(j, descent, residual) - loss; gain > best.gain {
			best = move{place, j, gain}
		}
	}
	return best
}

// entry returns what a candidate gains at its best weight.
func (s *search) entry(j int, descent, residual float64) float64 {
	const twin = 1e-7 // a candidate with less variance of its own is a copy of what is held
	if residual < twin {
		return math.Inf(-1)
	}
	w := min(max(s.held[j], (descent-s.toll/2)/residual), (descent+s.toll/2)/residual)
	w = min(max(w, s.floor), s.ceiling, s.budget)
	return w*(2*descent-w*residual) - s.charge(j, w)
}
