package factor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// regression fits single assets to factor returns that their own returns had no part in.
type regression struct {
	scores      kernel.Matrix // n×k, for the latest n periods
	weights     []float64     // of those periods
	covariance  kernel.Matrix // k×k, of the factors
	uncertainty kernel.Matrix // k×k, of one period's scores
	free        []int         // the factors whose loadings are fitted; the others are given
}

// observation is a return over the periods first, …, last of a regression.
type observation struct {
	first, last int
	value       float64
}

// belief is an asset's loadings and specific variance, and the evidence that each is worth.
type belief struct {
	loadings                       []float64
	specific                       float64
	moments                        kernel.Matrix // k×k: of the factors, in the periods behind the loadings
	loadingsWeight, specificWeight float64       // in periods
}

// update returns the belief's loadings and specific variance after the observations. A return over g periods
// is one observation, of the sum of the factors, with 1/g of the weight. a must have an arena and one thread.
func (r *regression) update(a algebra, b belief, observations []observation) ([]float64, float64) {
	defer a.scope()()
	k, s := len(b.loadings), len(r.free)
	// Each row is an observation's free factors and then its surprise, all scaled by the root of its weight.
	rows, factors, weight := a.matrix(len(observations), s+1), a.matrix(1, k).Row(0), 0.0
	for i, o := range observations {
		clear(factors)
		for t := o.first; t <= o.last && k > 0; t++ {
			floats.Add(factors, r.scores.Row(t))
		}
		root, row := math.Sqrt(r.weights[o.last]/float64(o.last-o.first+1)), rows.Row(i)
		for j, factor := range r.free {
			row[j] = root * factors[factor]
		}
		row[s] = root * (o.value - kernel.Dot(factors, b.loadings))
		weight += r.weights[o.last]
	}
	sums, inverse := a.matrix(s+1, s+1), a.matrix(s, s)
	a.TMulAdd(sums, rows, rows)
	for i, factor := range r.free {
		for j, other := range r.free {
			inverse.Set(i, j, sums.At(i, j)+b.loadingsWeight*b.moments.At(factor, other))
		}
	}
	loadings, cross, squares := slices.Clone(b.loadings), sums.Row(s)[:s], sums.At(s, s)
	if !math.IsNaN(a.Invert(inverse)) { // or some factor never moves, and the belief stands
		for i, factor := range r.free {
			shift := kernel.Dot(cross, inverse.Row(i))
			loadings[factor] += shift
			squares -= shift * cross[i]
		}
	}
	// Part of the residuals is the factors' own, which the scores miss.
	squares = max(squares-weight*quadratic(loadings, r.uncertainty), squares/4)
	return loadings, (squares + b.specificWeight*b.specific) / (weight + b.specificWeight)
}

// each calls do for each of count assets, side by side, with an algebra that suits update.
func (r *regression) each(e *kernel.Engine, count int, do func(a algebra, i int)) {
	const typicalObservations = 32
	k, serial := r.covariance.Rows, e.Serial()
	e.Parallel(count*(k+1)*(k+1)*(typicalObservations+k), count, func(i int) {
		a := newAlgebra(serial)
		defer a.close()
		do(a, i)
	})
}

// spansByAsset returns the returns that cover several periods, all within the latest n.
func spansByAsset(h *risk.History, n int) map[int][]observation {
	spans, skipped := map[int][]observation{}, len(h.Dates())-n
	for _, cell := range h.Spans() {
		if last := cell.Period - skipped; last+1 >= cell.Span {
			spans[cell.Asset] = append(spans[cell.Asset], observation{last + 1 - cell.Span, last, cell.Return})
		}
	}
	return spans
}

// momentsOutside returns the factors' second moments in the periods that no span covers. An asset's own periods say
// little of a factor that moved mostly within its spans, as in a crash. The weights must sum to 1.
func (r *regression) momentsOutside(a algebra, spans []observation) kernel.Matrix {
	k, periods := r.covariance.Rows, 0
	for _, o := range spans {
		periods += o.last - o.first + 1
	}
	rows, row, covered := a.matrix(periods, k), 0, 0.0
	for _, o := range spans {
		for t := o.first; t <= o.last; t++ {
			floats.ScaleTo(rows.Row(row), math.Sqrt(r.weights[t]), r.scores.Row(t))
			row, covered = row+1, covered+r.weights[t]
		}
	}
	moments := a.matrix(k, k)
	a.TMulAdd(moments, rows, rows)
	for i := range k {
		for j := range k {
			moments.Set(i, j, (r.covariance.At(i, j)-moments.At(i, j)-covered*r.uncertainty.At(i, j))/(1-covered))
		}
	}
	return moments
}

// addSpans corrects a fitted model, in place, for the returns that cover several periods. They stay out of the
// iteration, since they belong to no one period's factors. The first free rows of loadings may change.
func (a algebra) addSpans(m *Moments, factors posterior, loadings kernel.Matrix, free int, specific []float64) {
	k := loadings.Rows
	r := regression{
		scores: factors.scores, weights: m.weights.Row(0), uncertainty: factors.uncertainty,
		covariance: factors.moments, free: risk.FullSet(free).Candidates,
	}
	var places []int
	for place, asset := range m.Assets {
		if len(m.gaps.spans[asset]) > 0 {
			places = append(places, place)
		}
	}
	r.each(a.Engine, len(places), func(a algebra, i int) {
		place := places[i]
		weight := m.gaps.coverage.Data[place]
		spans := m.gaps.spans[m.Assets[place]]
		b := belief{make([]float64, k), specific[place], r.momentsOutside(a, spans), weight, weight}
		for j := range k {
			b.loadings[j] = loadings.At(j, place)
		}
		updated, variance := r.update(a, b, spans)
		for j := range free {
			loadings.Set(j, place, updated[j])
		}
		specific[place] = max(variance, FloorShare*m.Diagonal.Data[place])
	})
}
