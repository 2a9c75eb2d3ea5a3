package state

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Axes remember what each statistical factor's name stands for. Any rotation of those factors gives the same
// covariance, and from fit to fit they change signs, swap places and, where they are about as strong, blend.
type Axes struct {
	Assets  []string
	Factors []Axis        // of stat_1, stat_2, …
	Turn    kernel.Matrix // the rotation from the last fit's factors, by row, to the axes that are not dormant
}

// Axis is a statistical factor as it was last exported.
type Axis struct {
	Exposures []float64 // by asset; 0 for one that came since
	Dormant   bool      // the last model did without it
}

// Follow returns the axes after a new model of the given assets: its statistical factors, rotated to lie as close to
// the former axes as they can. Assets count by their precision, or the most volatile would decide.
func (a Axes) Follow(assets []string, model *risk.Model) Axes {
	var fitted [][]float64
	for _, j := range statisticalColumns(model) {
		fitted = append(fitted, mat.Col(nil, j, model.Exposures))
	}
	next, space := a.among(assets), space(model.Specific)
	names := space.choose(next.Factors, fitted)
	for len(names) < len(fitted) {
		const faint = 1e-6 // so that a new name takes only what the others leave
		own := slices.Clone(fitted[len(names)])
		for i := range own {
			own[i] *= faint
		}
		names, next.Factors = append(names, len(next.Factors)), append(next.Factors, Axis{Exposures: own})
	}
	next.Turn = identity(len(names))
	if len(a.Factors) > 0 && len(names) > 0 {
		overlap := mat.NewDense(len(names), len(names), nil)
		overlap.Apply(func(f, n int, _ float64) float64 {
			return space.dot(fitted[f], next.Factors[names[n]].Exposures)
		}, overlap)
		setNearestRotation(next.Turn, overlap)
	}
	for name := range next.Factors {
		next.Factors[name].Dormant = !slices.Contains(names, name)
	}
	if len(names) > 0 {
		turned := next.Apply(model, kernel.Matrix{})
		for n, j := range statisticalColumns(turned) {
			next.Factors[names[n]].Exposures = mat.Col(nil, j, turned.Exposures)
		}
	}
	return next
}

// among returns a copy of the axes on other assets.
func (a Axes) among(assets []string) Axes {
	places := map[string]int{}
	for place, name := range a.Assets {
		places[name] = place
	}
	next := Axes{Assets: assets}
	for _, axis := range a.Factors {
		exposures := make([]float64, len(assets))
		for i, name := range assets {
			if place, known := places[name]; known {
				exposures[i] = axis.Exposures[place]
			}
		}
		next.Factors = append(next.Factors, Axis{exposures, axis.Dormant})
	}
	return next
}

// space is the assets' specific variances.
type space []float64

func (s space) dot(x, y []float64) (sum float64) {
	for i, variance := range s {
		sum += x[i] * y[i] / variance
	}
	return sum
}

// choose returns, ascending, the axes of which the factors span the most: one for each, if there are enough.
func (s space) choose(axes []Axis, factors [][]float64) []int {
	const dormantShare = 0.5 // so that a name returns only for a factor that is clearly its own
	order, spanned := risk.FullSet(len(axes)).Candidates, make([]float64, len(axes))
	if len(axes) <= len(factors) {
		return order
	}
	for _, factor := range factors {
		length := s.dot(factor, factor)
		for i, axis := range axes {
			if overlap := s.dot(factor, axis.Exposures); overlap != 0 {
				spanned[i] += overlap * overlap / length / s.dot(axis.Exposures, axis.Exposures)
			}
		}
	}
	for i, axis := range axes {
		if axis.Dormant {
			spanned[i] *= dormantShare
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(spanned[b], spanned[a]) })
	return slices.Sorted(slices.Values(order[:len(factors)]))
}

// setNearestRotation solves the orthogonal Procrustes problem: dst is U·Vᵀ, where overlap is U·Σ·Vᵀ.
// If that cannot be had, dst stays.
func setNearestRotation(dst kernel.Matrix, overlap *mat.Dense) {
	var svd mat.SVD
	if svd.Factorize(overlap, mat.SVDFull) {
		var u, v mat.Dense
		svd.UTo(&u)
		svd.VTo(&v)
		dst.Dense().Mul(&u, v.T())
	}
}

// Apply returns the model that the axes followed, in their terms. Its factor returns, which may have no rows, change in
// place to match. The covariance stays the same, but for rounding.
func (a Axes) Apply(model *risk.Model, factorReturns kernel.Matrix) *risk.Model {
	columns := statisticalColumns(model)
	if len(columns) == 0 {
		return model
	}
	turned, rest := *model, columns
	turned.Factors, turned.Exposures = slices.Clone(model.Factors), mat.DenseCopyOf(model.Exposures)
	for name, axis := range a.Factors {
		if !axis.Dormant {
			turned.Factors[rest[0]], rest = risk.StatisticalName(name+1), rest[1:]
		}
	}
	a.rotate(kernel.View(turned.Exposures), columns)
	a.rotate(factorReturns, columns)
	if x := mat.DenseCopyOf(model.FactorCovariance); !areStandard(x, columns) {
		a.rotate(kernel.View(x), columns)
		x = mat.DenseCopyOf(x.T())
		a.rotate(kernel.View(x), columns)
		turned.FactorCovariance = mat.NewSymDense(len(model.Factors), x.RawMatrix().Data)
	}
	return &turned
}

// rotate multiplies the given columns of m by Turn.
func (a Axes) rotate(m kernel.Matrix, columns []int) {
	turned := make([]float64, len(columns))
	for i := range m.Rows {
		row := m.Row(i)
		clear(turned)
		for f, column := range columns {
			for n, share := range a.Turn.Row(f) {
				turned[n] += row[column] * share
			}
		}
		for n, column := range columns {
			row[column] = turned[n]
		}
	}
}

// areStandard reports whether factors have unit variances and no covariances, which rotating would only blur.
func areStandard(covariance *mat.Dense, factors []int) bool {
	standard := identity(covariance.RawMatrix().Rows)
	differs := func(j int) bool { return !slices.Equal(covariance.RawRowView(j), standard.Row(j)) }
	return !slices.ContainsFunc(factors, differs)
}

func identity(size int) kernel.Matrix {
	m := kernel.NewMatrix(size, size)
	for i := range size {
		m.Set(i, i, 1)
	}
	return m
}

func statisticalColumns(model *risk.Model) (columns []int) {
	for j, name := range model.Factors {
		if risk.IsStatistical(name) {
			columns = append(columns, j)
		}
	}
	return columns
}
