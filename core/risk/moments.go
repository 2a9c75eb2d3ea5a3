package risk

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// Moments returns S = Σ wₜ·yₜ·yₜᵀ / Σ wₜ under the given memory. S is formed at the first call, and later calls add
// just the new rows. A missing return makes its row and column NaN. There must be at least one period.
func (h *History) Moments(e *kernel.Engine, memory Memory) *kernel.Symmetric {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	m := h.running(memory)
	if m.periods < len(h.dates) {
		if m.spoilt {
			*m = runningMoments{s: m.s}
		}
		m.catchUp(e, h.Returns(), memory)
	}
	return m.s
}

func (h *History) running(memory Memory) *runningMoments {
	if h.moments == nil {
		h.moments = map[Memory]*runningMoments{}
	}
	if h.moments[memory] == nil {
		h.moments[memory] = &runningMoments{s: kernel.NewSymmetric(len(h.assets))}
	}
	return h.moments[memory]
}

type runningMoments struct {
	s       *kernel.Symmetric
	periods int     // taken in so far
	weight  float64 // their total, with the newest at 1
	removed int     // rows subtracted since S was last formed afresh
	spoilt  bool    // by a missing return, which stays in S even after its row has lost all weight
}

func (m *runningMoments) catchUp(e *kernel.Engine, returns kernel.Matrix, memory Memory) {
	periods := returns.Rows
	added := periods - m.periods
	leaving := 0
	if memory.Window > 0 {
		leaving = added + memory.Reach(m.periods) - memory.Reach(periods)
	}
	// Subtracting rows leaves their rounding errors behind, so a window starts afresh each time it has turned over.
	if reach := memory.Reach(periods); added >= reach || m.removed+leaving >= reach {
		*m = runningMoments{s: m.s}
		added, leaving = reach, 0
	}
	rows, weights := returns.Slice(periods-added, periods), memory.Weights(added)
	if leaving > 0 {
		first := m.periods - memory.Reach(m.periods)
		both := kernel.NewMatrix(added+leaving, returns.Cols)
		both.Copy(rows)
		both.Slice(added, both.Rows).Copy(returns.Slice(first, first+leaving))
		rows, weights = both, append(weights, slices.Repeat([]float64{-1}, leaving)...)
	}
	kept := m.weight * math.Pow(memory.Decay(), float64(added))
	total := kept
	for _, weight := range weights {
		total += weight
	}
	for t := range weights {
		weights[t] /= total
	}
	e.Update(m.s, kept/total, rows, weights)
	m.periods, m.weight, m.removed = periods, total, m.removed+leaving
	for i := range m.s.Size() {
		m.spoilt = m.spoilt || math.IsNaN(m.s.At(i, i))
	}
}
