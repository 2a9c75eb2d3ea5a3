package track

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

const (
	reach    = 750 // periods read; more forecast no better
	halfLife = 300
	wildest  = 0.5 // bounds a return over the index's, so that one bad print cannot decide a weight
)

// past is the periods that the model method reads.
type past struct {
	periods []int
	weights []float64     // they sum to 1
	active  kernel.Matrix // the returns over the index's; zero if missing
}

// FirstRead returns the first of an index's periods that the method reads. A Problem may leave out those before it.
func (m Method) FirstRead(index []float64) int {
	periods := Problem{Index: index}.usable()
	if m == Cluster || m == Lasso || len(periods) <= reach {
		return 0
	}
	return periods[len(periods)-reach]
}

func newPast(p Problem) past {
	periods := p.usable()
	periods = plausible(p, periods[max(0, len(periods)-reach):])
	h := past{periods, decaying(len(periods), halfLife), kernel.NewMatrix(len(periods), p.Returns.Cols)}
	for row, t := range periods {
		for i, y := range p.Returns.Row(t) {
			h.active.Set(row, i, min(max(known(y-p.Index[t], 0), -wildest), wildest))
		}
	}
	return h
}

// plausible leaves out the periods in which the index is much further than usual from the assets' mean, for their
// dispersion. That is the mark of a bad print, which would blur every weight; and a true period is hardly missed.
func plausible(p Problem, periods []int) []int {
	const fewestAssets, limit = 20, 10 // the limit is in medians, and near seven standard deviations
	distances := make([]float64, len(periods))
	for row, t := range periods {
		returns := slices.DeleteFunc(slices.Clone(p.Returns.Row(t)), math.IsNaN)
		if len(returns) < fewestAssets {
			continue
		}
		mean, dispersion := sum(returns)/float64(len(returns)), tiny
		for _, y := range returns {
			dispersion += math.Abs(y-mean) / float64(len(returns))
		}
		distances[row] = math.Abs(p.Index[t]-mean) / dispersion
	}
	usual := max(quantile(distances, 0.5), 0.05)
	var kept []int
	for row, t := range periods {
		if distances[row] <= limit*usual {
			kept = append(kept, t)
		}
	}
	return kept
}

// effective returns the number of equal periods that would tell as much.
func (h past) effective() float64 { return 1 / kernel.Dot(h.weights, h.weights) }

// presence returns each asset's weight in the index in each period, over its weight now. That is zero if it has no
// return, and otherwise one, unless the weights drift with prices.
func (h past) presence(p Problem, drifts bool) kernel.Matrix {
	const most = 30
	presence, t := kernel.NewMatrix(h.active.Rows, h.active.Cols), p.Returns.Rows
	ratios := filled(presence.Cols, 1)
	for row := presence.Rows - 1; row >= 0; row-- {
		for ; drifts && t > h.periods[row]; t-- {
			index := known(p.Index[t-1], 0)
			for i, y := range p.Returns.Row(t - 1) {
				ratios[i] = min(max(ratios[i]*(1+index)/(1+max(known(y, index), -0.99)), 1.0/most), most)
			}
		}
		for i, y := range p.Returns.Row(h.periods[row]) {
			if !math.IsNaN(y) {
				presence.Set(row, i, ratios[i])
			}
		}
	}
	return presence
}
