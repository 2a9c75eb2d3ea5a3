package factortest

import (
	"maps"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/rank"
)

// tracker follows one factor through a walk.
type tracker struct {
	exposure
	w      *walk
	scores []float64 // the values, standardised
	ranks  []float64

	due      bool       // its portfolios wait to be rebalanced
	previous rank.Order // of the eligible assets, at the last rebalancing
	groups   []rank.Group
	sorts    []*sorter
	doubles  []*doubleSorter // by control

	found            Factor
	last, whole      [][]float64 // the ICs of each horizon
	byIndustry       map[string][]float64
	autocorrelations []float64
}

func newTracker(w *walk, column data.RawColumn) *tracker {
	assets, periods := len(w.Panel.Assets), w.End-w.First
	f := &tracker{
		RawColumn: column, values: make([]float64, assets),
		w: w, scores: make([]float64, assets), ranks: make([]float64, assets),
		groups: make([]rank.Group, w.Quantiles), byIndustry: map[string][]float64{},
		last: make([][]float64, len(w.Horizons)), whole: make([][]float64, len(w.Horizons)),
		found: Factor{Name: column.Name, Assets: make([]int, periods)},
	}
	for _, series := range f.series() {
		series.Values = nans(periods)
	}
	for _, weighting := range w.weightings() {
		f.sorts = append(f.sorts, &sorter{newBook(w, weighting, w.Quantiles)})
	}
	for i := range w.controls {
		if w.controls[i].Name != column.Name {
			f.doubles = append(f.doubles, newDoubleSorter(w, &w.controls[i]))
		}
	}
	return f
}

func (f *tracker) series() []*Series {
	return []*Series{&f.found.RankIC, &f.found.IC, &f.found.Slope, &f.found.JointSlope}
}

// refresh takes in new rows.
func (f *tracker) refresh() {
	f.exposure.refresh()
	for asset := range f.ranks {
		f.ranks[asset] = f.order.Rank(asset)
	}
	f.Standardized(f.scores, f.values, &f.order)
}

// step tests the walk's present period.
func (f *tracker) step() {
	if f.order.Varies() {
		f.correlate()
		f.regress()
	}
	if f.due {
		f.rebalance()
	}
	for _, s := range f.sorts {
		s.hold()
	}
	for _, d := range f.doubles {
		d.hold()
	}
}

func (f *tracker) correlate() {
	w := f.w
	for h := 0; h < len(w.Horizons) && w.fits(h); h++ {
		ic, assets := rank.Spearman(&f.order, &w.orders[w.t+w.Horizons[h]-1])
		if f.last[h] = append(f.last[h], ic); h == 0 {
			f.found.RankIC.Values[w.t], f.found.Assets[w.t] = ic, assets
		}
	}
	for i, industry := range w.industries {
		if industry.Label != "" {
			ic, _ := relate(f.ranks, w.ranks, &f.order, w.members[i:i+1])
			f.byIndustry[industry.Label] = append(f.byIndustry[industry.Label], ic)
		}
	}
}

func (f *tracker) regress() {
	w := f.w
	f.found.IC.Values[w.t], f.found.Slope.Values[w.t] = relate(f.scores, w.returns.Row(w.t), &f.order, w.members)
}

// rebalance sorts the eligible assets. If they are too few or all alike, it waits for a later period.
func (f *tracker) rebalance() {
	w := f.w
	if !f.order.Varies() {
		return
	}
	if f.eligible.Restrict(&f.order, w.eligible); f.eligible.Len() < w.Quantiles || !f.eligible.Varies() {
		return
	}
	f.due, f.whole[0] = false, append(f.whole[0], f.found.RankIC.Values[w.t])
	for h := 1; h < len(w.Horizons) && w.fits(h); h++ {
		ic, _ := rank.Spearman(&f.order, &w.growths[h])
		f.whole[h] = append(f.whole[h], ic)
	}
	if f.found.Rebalances++; f.found.Rebalances > 1 {
		correlation, _ := rank.Spearman(&f.eligible, &f.previous)
		f.autocorrelations = append(f.autocorrelations, correlation)
	}
	f.eligible.Split(f.groups)
	for _, s := range f.sorts {
		s.rebalance(f.groups)
	}
	for _, d := range f.doubles {
		d.rebalance(&f.eligible)
	}
	f.eligible, f.previous = f.previous, f.eligible
}

func (f *tracker) finish() Factor {
	w, found := f.w, &f.found
	for _, series := range f.series() {
		series.Estimate = w.estimate(series.Values)
	}
	for _, s := range f.sorts {
		found.Sorts = append(found.Sorts, s.finish())
	}
	for _, d := range f.doubles {
		found.DoubleSorts = append(found.DoubleSorts, d.finish()...)
	}
	held := max(1, len(found.Sorts[0].LongShort.Dates))
	for h, periods := range w.Horizons {
		cover := max(1, int(math.Round(float64(periods*found.Rebalances)/float64(held))))
		found.Horizons = append(found.Horizons, Horizon{periods, w.estimate(f.last[h]), w.overlapping(f.whole[h], cover)})
	}
	for _, label := range slices.Sorted(maps.Keys(f.byIndustry)) {
		if e := w.estimate(f.byIndustry[label]); e.Periods > 0 {
			found.Industries = append(found.Industries, IndustryIC{label, e})
		}
	}
	found.Autocorrelation = w.estimate(f.autocorrelations).Mean
	_, found.Stale = f.Stale()
	return *found
}
