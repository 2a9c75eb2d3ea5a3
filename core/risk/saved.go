package risk

import (
	"cmp"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// SavedMoments are a History's running moments under one memory. They round otherwise than moments formed afresh,
// so a walk goes on to the bit only if it keeps them. Nothing else in a History depends on how its rows arrived.
type SavedMoments struct {
	Memory  Memory
	Periods int           // taken in so far
	Weight  float64       // their total, with the newest at 1
	Removed int           // rows subtracted since S was last formed afresh
	S       kernel.Matrix // a row and a column for every asset; it need not be padded
}

// SaveMoments returns a copy of all that [History.Moments] has formed, for an [Update] of another History.
func (h *History) SaveMoments() []SavedMoments {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	var saved []SavedMoments
	for memory, m := range h.moments {
		if size := m.s.Size(); size > 0 && !m.spoilt { // spoilt ones are about to be formed afresh
			s := kernel.Matrix{Rows: size, Cols: size, Stride: size, Data: m.s.Dense().RawSymmetric().Data}
			saved = append(saved, SavedMoments{memory, m.periods, m.weight, m.removed, s})
		}
	}
	slices.SortFunc(saved, func(a, b SavedMoments) int {
		return cmp.Or(cmp.Compare(a.Memory.HalfLife, b.Memory.HalfLife), cmp.Compare(a.Memory.Window, b.Memory.Window))
	})
	return saved
}

func (m *runningMoments) restore(saved SavedMoments) {
	*m = runningMoments{s: m.s, periods: saved.Periods, weight: saved.Weight, removed: saved.Removed}
	for i := range saved.S.Rows {
		for j, value := range saved.S.Row(i)[:i+1] {
			m.s.Set(i, j, value)
		}
	}
}
