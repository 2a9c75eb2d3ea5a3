package risk

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// History is everything known at the close of one date, and nothing later. The zero value is empty.
//
// Many goroutines may read it at once, but not during Apply. What its methods return is its own, and must not
// be changed or kept beyond the next Apply.
type History struct {
	assets    []string
	dates     []time.Time
	returns   table
	spans     []Cell
	fields    map[string]*table
	series    map[string][]float64
	exposures []*Exposures
	universe  []int

	mutex   sync.Mutex // guards what is computed on demand
	moments map[Memory]*runningMoments
	gaps    gapSearch
	derived map[any]*derived
}

// Apply brings the history up to date. If the update does not fit, nothing changes.
func (h *History) Apply(u Update) error {
	if err := h.check(u); err != nil {
		return err
	}
	if h.fields == nil {
		h.fields, h.series = map[string]*table{}, map[string][]float64{}
	}
	if len(u.Assets) > 0 || len(u.Cells) > 0 {
		h.moments, h.gaps = nil, gapSearch{}
	}
	for _, d := range h.derived {
		d.fresh = false
	}
	h.assets = append(h.assets, u.Assets...)
	h.dates = append(h.dates, u.Dates...)
	h.returns.grow(len(h.assets), u.Returns)
	for name := range u.Fields {
		if h.fields[name] == nil {
			h.fields[name] = &table{}
		}
	}
	for name, field := range h.fields {
		field.grow(len(h.assets), u.Fields[name])
	}
	for name, values := range u.Series {
		h.series[name] = append(h.series[name], values...)
	}
	for _, c := range u.Cells {
		h.amend(c)
	}
	h.exposures = append(h.exposures, u.Exposures...)
	if u.Universe != nil {
		h.universe = u.Universe
	}
	for _, saved := range u.Moments {
		h.running(saved.Memory).restore(saved)
	}
	return nil
}

func (h *History) amend(c Cell) {
	place, found := slices.BinarySearchFunc(h.spans, c, func(a, b Cell) int {
		return cmp.Or(cmp.Compare(a.Period, b.Period), cmp.Compare(a.Asset, b.Asset))
	})
	if found {
		h.spans = slices.Delete(h.spans, place, place+1)
	}
	if c.Span > 1 && !math.IsNaN(c.Return) {
		h.spans = slices.Insert(h.spans, place, c)
		c.Return = math.NaN()
	}
	if !math.IsNaN(c.Return) || !math.IsNaN(h.returns.At(c.Period, c.Asset)) {
		h.returns.reserve(h.returns.Rows, h.returns.Cols)
		h.returns.Set(c.Period, c.Asset, c.Return)
	}
}

// ForgetPastExposures frees all exposures but the latest.
func (h *History) ForgetPastExposures() {
	h.exposures = slices.Delete(h.exposures, 0, max(len(h.exposures)-1, 0))
}

// Assets returns the names of the columns.
func (h *History) Assets() []string { return h.assets }

// Dates returns the dates of the rows, ascending.
func (h *History) Dates() []time.Time { return h.dates }

// Returns returns a row for each period and a column for each asset. NaN is missing.
func (h *History) Returns() kernel.Matrix { return h.returns.Matrix }

// Weighted returns the latest rows, as far back as the memory reaches, and their weights, which sum to 1.
func (h *History) Weighted(memory Memory) (kernel.Matrix, []float64) {
	weights := memory.Weights(len(h.dates))
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	for t := range weights {
		weights[t] /= total
	}
	return h.returns.Slice(len(h.dates)-len(weights), len(h.dates)), weights
}

// Spans returns the returns that cover more than one period, by period and then by asset. They are missing from
// Returns, so that an estimator which ignores them is not misled.
func (h *History) Spans() []Cell { return h.spans }

// Universe returns the assets that a model may be fitted on, those that have left the market included.
// Nil means all of them.
func (h *History) Universe() []int { return h.universe }

// Members is Universe with nil spelt out.
func (h *History) Members() []int {
	if h.universe == nil {
		return FullSet(len(h.assets)).Candidates
	}
	return h.universe
}

// Exposures returns the latest exposures, or nil if there are none.
func (h *History) Exposures() *Exposures {
	if len(h.exposures) == 0 {
		return nil
	}
	return h.exposures[len(h.exposures)-1]
}

// PastExposures returns the exposures of every date, oldest first, to an estimator with that capability.
// Older ones lack the columns of assets that joined later.
func (h *History) PastExposures() []*Exposures { return h.exposures }

// Field returns a table that the estimator declared, shaped as the returns.
func (h *History) Field(name string) (kernel.Matrix, bool) {
	if field := h.fields[name]; field != nil {
		return field.Matrix, true
	}
	return kernel.Matrix{}, false
}

// Series returns a series that the estimator declared, with a value for each period, or nil.
// It may be NaN in the first period, and in those that the model's memory never reaches.
func (h *History) Series(name string) []float64 { return h.series[name] }
