package track

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	givenShare = 0.5 // of a caller's risk model in the blend
	candidates = 800 // searched, unless the names are many
)

// byModel minimises the variance of (w − b)ᵀ·a + u. Here b is the replica's weights, a the assets' returns over the
// index's, and u the replica's.
func byModel(ctx context.Context, e *kernel.Engine, p Problem, l limits) (*Solution, error) {
	h := newPast(p)
	r, err := replicate(ctx, e, p, h)
	if err != nil {
		return nil, err
	}
	r.keep(p.alive())
	c, err := newCovariance(ctx, e, p, h, r)
	if err != nil {
		return nil, err
	}
	assets := promising(p, l, r.weights, c.specific)
	v := c.tracking(assets, l.fixed, r.weights)
	if p.Risk != nil {
		g, err := newGiven(e, p.Risk, r.weights)
		if err != nil {
			return nil, err
		}
		v.blend(g.tracking(assets, l.fixed, c.ofMisses()), givenShare)
	}
	s := newSearch(e, l, v, pick(p.Held, assets))
	best, err := s.choose(ctx, p)
	if err != nil {
		return nil, err
	}
	if s.toll == 0 {
		if solution, err := exact(ctx, e, p, l, h, pick(assets, best.names)); solution != nil || err != nil {
			return solution, err
		}
	}
	details := map[string]float64{
		"periods": float64(len(h.periods)), "candidates": float64(len(assets)), "factors": float64(c.loadings.Cols),
		"drifting": 0,
	}
	if r.drifts {
		details["drifting"] = 1
	}
	solution := l.solution(pick(assets, best.names), best.weights, details)
	// The search favours what the model underrates, the more so on a short history, and b is uncertain.
	// The two constants were fitted to errors out of sample.
	const optimism, doubt = 8, 3
	solution.Forecast = math.Sqrt(s.variance(best)*(1+optimism/math.Sqrt(c.periods)) +
		doubt*kernel.Dot(r.doubts, c.specific))
	return solution, nil
}

// choose returns the best portfolio. A year's trading costs count as much as the same annual tracking error.
func (s *search) choose(ctx context.Context, p Problem) (portfolio, error) {
	best, err := s.run(ctx, p.Seed)
	if err == nil && p.Cost > 0 && sum(s.held) > 0 {
		year := cmp.Or(p.PeriodsPerYear, 252)
		s.toll = 2 * math.Sqrt(s.variance(best)*year) * p.Cost / cmp.Or(float64(p.Horizon), year) / s.unit
		best, err = s.rebalance(ctx, best)
	}
	if err != nil {
		return best, err
	}
	return s.settle(ctx, best.names)
}

// promising returns the open assets that are worth a search, best first. It ranks them by what each would gain if
// there were only specific risk, and keeps all that are held.
func promising(p Problem, l limits, replica, specific []float64) []int {
	price := 0.5 * quantile(pick(specific, l.open), 0.25) / float64(l.most) // of the budget
	scores := make([]float64, len(l.open))
	for a, i := range l.open {
		scores[a] = (replica[i]*specific[i] + price) / math.Sqrt(specific[i]+tiny)
	}
	var assets []int
	for place, i := range pick(l.open, ranked(scores)) {
		if place < max(candidates, l.most*3/2) || len(p.Held) > 0 && p.Held[i] > 0 {
			assets = append(assets, i)
		}
	}
	return assets
}

// tracking is the tracking variance wᵀ·Q·w + 2·pullᵀ·w + constant, of the candidates' weights w.
type tracking struct {
	q        kernel.Matrix
	pull     []float64
	constant float64
}

func (v *tracking) scale(by float64) {
	floats.Scale(by, v.q.Data)
	floats.Scale(by, v.pull)
	v.constant *= by
}

func (v *tracking) blend(other tracking, share float64) {
	v.scale(1 - share)
	floats.AddScaled(v.q.Data, share, other.q.Data)
	floats.AddScaled(v.pull, share, other.pull)
	v.constant += share * other.constant
}
