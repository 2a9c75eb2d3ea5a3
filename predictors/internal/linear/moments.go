package linear

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// mostFolds bounds the cost of validation: in a longer window, neighbouring dates are left out together.
const mostFolds = 12

// fold is all that least squares needs of a run of dates. Its vectors have the features, and then the target.
type fold struct {
	counts []float64   // by date
	means  [][]float64 // by date
	within kernel.Matrix
}

func isKnown(r float64) bool { return !math.IsNaN(r) }

// withReturns returns the cross-sections that have any return.
func withReturns(window []risk.CrossSection) []risk.CrossSection {
	return slices.DeleteFunc(slices.Clone(window), func(s risk.CrossSection) bool {
		return !slices.ContainsFunc(s.Returns, isKnown)
	})
}

// measure returns at least one fold, and the state that spares the next window the dates that it shares with this one.
func measure(ctx context.Context, e *kernel.Engine, window []risk.CrossSection, last risk.State) (
	[]fold, risk.State, error,
) {
	if window = withReturns(window); len(window) == 0 {
		return nil, nil, errNoReturns
	}
	folds, width := make([]fold, min(len(window), mostFolds)), window[0].Values.Cols+1
	known, records := recall(last, width+1), make([][]byte, len(window))
	e.Parallel(len(window)*window[0].Values.Rows*width*width, len(folds), func(k int) {
		folds[k].within = kernel.NewMatrix(width, width)
		room := newProducts(e.Serial(), width+1)
		for date := k * len(window) / len(folds); date < (k+1)*len(window)/len(folds) && ctx.Err() == nil; date++ {
			s := window[date]
			first := slices.IndexFunc(s.Returns, isKnown)
			origin := append(slices.Clone(s.Values.Row(first)), s.Returns[first])
			records[date] = known.fill(room.sums, s, func() { sumAround(origin, room, s) })
			folds[k].add(origin, room.sums)
		}
	})
	return folds, save(records), ctx.Err()
}

// sumAround sums the products of a date's features, its target and 1. The origin is one of its rows, so a constant
// feature has a variance of exactly 0, and one that is far from 0 loses no digits.
func sumAround(origin []float64, room *products, s risk.CrossSection) {
	features := s.Values.Cols
	room.reset()
	for i, r := range s.Returns {
		if isKnown(r) {
			row := room.next()
			floats.SubTo(row[:features], s.Values.Row(i), origin[:features])
			row[features], row[features+1] = r-origin[features], 1
		}
	}
	room.total()
}

// add takes in a date's products, and keeps their origin.
func (f *fold) add(origin []float64, products kernel.Matrix) {
	width := len(origin)
	sums, count := products.Row(width)[:width], products.At(width, width)
	for i, sum := range sums {
		floats.Add(f.within.Row(i), products.Row(i)[:width])
		floats.AddScaled(f.within.Row(i), -sum/count, sums)
	}
	floats.AddScaled(origin, 1/count, sums)
	f.counts, f.means = append(f.counts, count), append(f.means, origin)
}

// miss returns the squared error of coefficients on the fold, less that of 0. Each date has its own intercept, since
// the market's move is not what they are to forecast.
func (f *fold) miss(w []float64) (squares float64) {
	for j, v := range w {
		if row := f.within.Row(j); v != 0 {
			squares += v * (2*kernel.LongDot(w[:j], row) + v*row[j] - 2*row[len(w)])
		}
	}
	return squares
}

// moments are the means and covariances of some rows, with the target last.
type moments struct {
	features   int
	count      float64
	mean       []float64
	covariance kernel.Matrix // divided by count
}

// pool returns the moments of the folds' rows together.
func pool(e *kernel.Engine, folds []fold) *moments {
	origin := folds[0].means[0]
	m := &moments{features: len(origin) - 1, mean: make([]float64, len(origin))}
	for _, f := range folds {
		for date, count := range f.counts {
			m.count += count
			for j, mean := range f.means[date] {
				m.mean[j] += count * (mean - origin[j])
			}
		}
	}
	floats.AddScaledTo(m.mean, origin, 1/m.count, m.mean)

	between := newProducts(e, len(origin))
	for _, f := range folds {
		for date, count := range f.counts {
			floats.Scale(math.Sqrt(count), floats.SubTo(between.next(), f.means[date], m.mean))
		}
	}
	m.covariance = between.total()
	for _, f := range folds {
		floats.Add(m.covariance.Data, f.within.Data)
	}
	floats.Scale(1/m.count, m.covariance.Data)
	return m
}

// row returns the covariances of a feature with each feature.
func (m *moments) row(j int) []float64 { return m.covariance.Row(j)[:m.features] }

// cross returns the covariances of the target with each feature.
func (m *moments) cross() []float64 { return m.row(m.features) }

// variance returns that of a feature, or of the target, which comes after them.
func (m *moments) variance(j int) float64 { return m.covariance.At(j, j) }

// spread returns the sum of the features' variances, or 1 if none varies.
func (m *moments) spread() (sum float64) {
	for j := range m.features {
		sum += m.variance(j)
	}
	return cmp.Or(sum, 1)
}

func (m *moments) intercept(w []float64) float64 {
	return m.mean[m.features] - kernel.LongDot(w, m.mean)
}

func (m *moments) finite() bool { return m.spread()+m.variance(m.features) < math.Inf(1) }
