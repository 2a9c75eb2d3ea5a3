package track

import (
	"context"
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

func byModel(ctx context.Context, e *kernel.Engine, p Problem, l limits) (*Solution, error) {
	m := p.Returns.Cols
	active, total := kernel.NewMatrix(m, p.Returns.Rows), 0.0
	for t, index := range p.Index {
		if math.IsNaN(index) {
			continue
		}
		root := math.Exp2(float64(t+1-len(p.Index)) / 500)
		total += root * root
		for i, y := range p.Returns.Row(t) {
			if math.IsNaN(y) {
				y = index + 0.03*float64(1-2*((t+i)%2))
			}
			active.Set(i, t, root*(y-index))
		}
	}
	all := kernel.NewMatrix(m, m)
	e.Gram(all, active, active)
	scale := 1e-300
	for i := range m {
		scale += all.At(i, i) / float64(m)
	}
	n := len(l.open)
	s := search{engine: e, limits: l, q: kernel.NewMatrix(n, n), pull: make([]float64, n), held: make([]float64, n)}
	for a, i := range l.open {
		for b, j := range l.open {
			s.q.Set(a, b, all.At(i, j)/scale)
		}
		for j, w := range l.fixed {
			s.pull[a] += w * all.At(i, j) / scale
		}
	}
	best, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	if best, err = s.improve(ctx, best); err != nil {
		return nil, err
	}
	for a, j := range best.names {
		best.names[a] = l.open[j]
	}
	return l.solution(best.names, best.weights, map[string]float64{}), nil
}
