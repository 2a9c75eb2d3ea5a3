package state

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

var statisticalName = regexp.MustCompile(`^stat_\d+$`)

// Axes remember what each statistical factor's name stands for. A fit fixes neither their signs nor, where two are
// about as strong, their order.
type Axes struct {
	Assets  []string
	Factors []Axis // of stat_1, stat_2, …
}

// Axis is a statistical factor as it was last exported.
type Axis struct {
	Exposures []float64 // by asset; 0 for one that came since
	Dormant   bool      // the last model did without it
}

// Follow returns the model of the given assets with each statistical factor under the name and sign of the axis that
// it is most like, and the new axes. The factor returns, which may have no rows, change in place to match.
// Only places and signs change, so the covariance stays the same.
func (a Axes) Follow(assets []string, model *risk.Model, factorReturns kernel.Matrix) (*risk.Model, Axes) {
	var columns []int
	var found [][]float64
	for j, name := range model.Factors {
		if statisticalName.MatchString(name) {
			columns, found = append(columns, j), append(found, mat.Col(nil, j, model.Exposures))
		}
	}
	next := a.among(assets)
	pairs := match(found, next.Factors, model.Specific)
	next.Factors = append(next.Factors, make([]Axis, max(0, len(found)-len(next.Factors)))...)
	for i := range next.Factors {
		next.Factors[i].Dormant = true
	}
	if len(found) == 0 {
		return model, next
	}
	r := relabelling{risk.FullSet(len(model.Factors)).Candidates, slices.Repeat([]float64{1}, len(model.Factors))}
	names := slices.Clone(model.Factors)
	for i, p := range pairs {
		j := columns[i]
		r.sources[j], r.signs[j], names[j] = columns[p.factor], math.Copysign(1, p.likeness), "stat_"+strconv.Itoa(p.axis+1)
	}
	followed := r.model(model, names)
	r.columns(factorReturns)
	for i, p := range pairs {
		next.Factors[p.axis] = Axis{Exposures: mat.Col(nil, columns[i], followed.Exposures)}
	}
	return followed, next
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

type pair struct {
	factor, axis int
	likeness     float64 // negative if they point opposite ways
}

// match gives every factor an axis, the most alike first, and returns the pairs by axis. Factors that are left over
// get new axes.
func match(factors [][]float64, axes []Axis, specific []float64) []pair {
	const dormantShare = 0.5 // so that a name returns only for a factor that is clearly its own
	var all, taken []pair
	for f, factor := range factors {
		for a, axis := range axes {
			likeness := cosine(factor, axis.Exposures, specific)
			if axis.Dormant {
				likeness *= dormantShare
			}
			all = append(all, pair{f, a, likeness})
		}
	}
	slices.SortStableFunc(all, func(a, b pair) int { return cmp.Compare(math.Abs(b.likeness), math.Abs(a.likeness)) })
	placed, used := make([]bool, len(factors)), make([]bool, len(axes))
	for _, p := range all {
		if !placed[p.factor] && !used[p.axis] {
			placed[p.factor], used[p.axis], taken = true, true, append(taken, p)
		}
	}
	slices.SortFunc(taken, func(a, b pair) int { return a.axis - b.axis })
	for f := range factors {
		if !placed[f] {
			taken = append(taken, pair{f, len(taken), 1})
		}
	}
	return taken
}

// cosine weighs each asset by its precision, or the most volatile would decide. It is 0 if x or y is.
func cosine(x, y, specific []float64) float64 {
	var xy, xx, yy float64
	for i, variance := range specific {
		weight := 1 / variance
		xy, xx, yy = xy+weight*x[i]*y[i], xx+weight*x[i]*x[i], yy+weight*y[i]*y[i]
	}
	if xy == 0 {
		return 0
	}
	return xy / math.Sqrt(xx) / math.Sqrt(yy)
}

// relabelling makes factor j the former factor sources[j] times signs[j].
type relabelling struct {
	sources []int
	signs   []float64
}

func (r relabelling) model(m *risk.Model, names []string) *risk.Model {
	relabelled := *m
	relabelled.Factors, relabelled.Exposures = names, mat.DenseCopyOf(m.Exposures)
	r.columns(kernel.View(relabelled.Exposures))
	relabelled.FactorCovariance = mat.NewSymDense(len(names), nil)
	for i, from := range r.sources {
		for j, to := range r.sources[:i+1] {
			relabelled.FactorCovariance.SetSym(i, j, signed(r.signs[i]*r.signs[j], m.FactorCovariance.At(from, to)))
		}
	}
	return &relabelled
}

// columns relabels those of m in place.
func (r relabelling) columns(m kernel.Matrix) {
	former := make([]float64, m.Cols)
	for i := range m.Rows {
		copy(former, m.Row(i))
		for j, source := range r.sources {
			m.Set(i, j, signed(r.signs[j], former[source]))
		}
	}
}

// signed makes no −0, which a table would show.
func signed(sign, value float64) float64 {
	if value == 0 {
		return value
	}
	return sign * value
}
