package qp

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

var inf = math.Inf(1)

func filled(n int, value func(i int) float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = value(i)
	}
	return x
}

func all(n int, v float64) []float64 { return orAll(nil, n, v) }

func budget(n int) Limit { return Limit{Name: "budget", Coefficients: all(n, 1), Lower: 1, Upper: 1} }

func pick(r *rand.Rand, values ...float64) float64 { return values[r.IntN(len(values))] }

// market is a model with a market factor, industries that add up to it, and styles.
func market(r *rand.Rand, n, industries, styles int) *risk.Model {
	k := 1 + industries + styles
	b, x := mat.NewDense(n, k, nil), mat.NewSymDense(k, nil)
	for i := range n {
		b.Set(i, 0, 1)
		b.Set(i, 1+i%industries, 1)
		for j := range styles {
			b.Set(i, 1+industries+j, r.NormFloat64())
		}
	}
	x.SymOuterK(2e-5/float64(2*k), mat.NewDense(k, 2*k, filled(2*k*k, func(int) float64 { return r.NormFloat64() })))
	x.SetSym(0, 0, 1e-4)
	specific := filled(n, func(int) float64 { return 3e-4 * math.Exp(0.7*r.NormFloat64()) })
	return &risk.Model{Factors: make([]string, k), Exposures: b, FactorCovariance: x, Specific: specific}
}

var mandates = []string{"minimum variance", "tracking", "rebalance", "long-short", "greedy"}

// mandate is a problem of a kind that portfolio managers pose.
func mandate(r *rand.Rand, model *risk.Model, kind string) Problem {
	n, k := model.Exposures.Dims()
	portfolio := func() []float64 {
		w := filled(n, func(int) float64 { return math.Exp(r.NormFloat64()) })
		total := sumAbs(w)
		return filled(n, func(i int) float64 { return w[i] / total })
	}
	benchmark := portfolio()
	p := Problem{Risk: model, Lower: all(n, 0), Upper: all(n, max(0.05, 5/float64(n))), Limits: []Limit{budget(n)}}
	alphas := func(size float64) []float64 { return filled(n, func(int) float64 { return size * r.NormFloat64() }) }
	switch kind {
	case "minimum variance":
		return p
	case "tracking":
		p.Center = benchmark
		for i := range n / 2 {
			p.Upper[r.IntN(i+1)*2] = 0
		}
		return p
	case "rebalance":
		p.Center, p.Linear = benchmark, alphas(2e-5)
		p.Distances = []Distance{{Name: "turnover", From: portfolio(), Cost: 5e-6, Max: 0.4}}
	case "long-short":
		p.Lower, p.Linear, benchmark = all(n, -p.Upper[0]), alphas(2e-5), all(n, 0)
		p.Limits[0].Lower, p.Limits[0].Upper = 0, 0
		long, short := portfolio(), portfolio()
		held := filled(n, func(i int) float64 { return long[i] - short[i] })
		p.Distances = []Distance{{Name: "turnover", From: held, Cost: 5e-6, Max: 1}, {Name: "leverage", Max: 1.5}}
	case "greedy":
		p.Linear = alphas(1e-2)
	}
	for j := 1; j < k; j++ {
		row := mat.Col(nil, j, model.Exposures)
		at := kernel.LongDot(row, benchmark)
		p.Limits = append(p.Limits, Limit{fmt.Sprint("factor ", j), row, at - 0.01, at + 0.01})
	}
	return p
}

// awkward is a small problem full of ties, zeros, dependent rows and limits that just touch. The point obeys them
// unless it is to be reckless.
func awkward(r *rand.Rand, most int, reckless bool) (Problem, []float64) {
	n, round := 1+r.IntN(most), r.IntN(2) == 0
	number := func(int) float64 {
		if round {
			return float64(r.IntN(7)-3) / 10
		}
		return 0.2 * r.NormFloat64()
	}
	maybe := func(x []float64) []float64 {
		if r.IntN(3) == 0 {
			return nil
		}
		return x
	}
	room := func() float64 {
		if reckless && r.IntN(4) == 0 {
			return pick(r, -0.1, -0.3, -1e-6)
		}
		return pick(r, 0, 0, 1e-12, 1e-7, 0.1, 0.3, inf)
	}
	scale, point := pick(r, 1e-8, 1e-4, 1, 100), filled(n, number)
	lure := scale * pick(r, 1e-3, 1, 1, 1e3)
	p := Problem{
		Risk: awkwardRisk(r, n, scale, number), Center: maybe(filled(n, number)),
		Linear: maybe(filled(n, func(i int) float64 { return lure * number(i) })),
		Lower:  maybe(filled(n, func(i int) float64 { return point[i] - pick(r, 0, 0.1, 0.5, inf) })),
		Upper:  maybe(filled(n, func(i int) float64 { return point[i] + pick(r, 0, 0.1, 0.5, inf) })),
	}
	for j := range r.IntN(most) {
		row := filled(n, number)
		switch r.IntN(6) {
		case 0:
			row = all(n, 1)
		case 1, 2:
			row = filled(n, func(int) float64 { return pick(r, 0, 1) })
		case 3:
			if j > 0 {
				a, b := p.Limits[r.IntN(j)].Coefficients, p.Limits[r.IntN(j)].Coefficients
				row = filled(n, func(i int) float64 { return a[i] + b[i] })
			}
		}
		at := kernel.LongDot(row, point)
		l := Limit{Name: fmt.Sprint("limit ", j), Coefficients: row, Lower: at - room(), Upper: at + room()}
		l.Lower, l.Upper = min(l.Lower, l.Upper), max(l.Lower, l.Upper)
		p.Limits = append(p.Limits, l)
	}
	for d := range r.IntN(3) {
		from := maybe(filled(n, func(i int) float64 { return pick(r, point[i], number(i)) }))
		p.Distances = append(p.Distances, Distance{
			Name: fmt.Sprint("distance ", d), From: from, Cost: lure * pick(r, 0, 0.1),
			Max: max(0, apart(point, orAll(from, n, 0))+room()),
		})
	}
	return p, point
}

func awkwardRisk(r *rand.Rand, n int, scale float64, number func(int) float64) *risk.Model {
	quiet := pick(r, 1, 1, 1e-6, 0)
	specific := filled(n, func(int) float64 { return scale * pick(r, quiet, quiet, 0.5*pick(r, quiet, 1)) })
	model := &risk.Model{Specific: specific}
	dense := mat.NewSymDense(n, nil)
	if k := r.IntN(n + 3); k > 0 {
		rank := 1 + r.IntN(k+1)
		var loadings mat.Dense
		root := mat.NewDense(k, rank, filled(k*rank, number))
		model.Factors, model.Exposures = make([]string, k), mat.NewDense(n, k, filled(n*k, number))
		model.FactorCovariance = mat.NewSymDense(k, nil)
		model.FactorCovariance.SymOuterK(100*scale, root)
		loadings.Mul(model.Exposures, root)
		dense.SymOuterK(100*scale, &loadings)
	}
	if r.IntN(4) == 0 {
		for i, v := range model.Specific {
			dense.SetSym(i, i, dense.At(i, i)+v)
		}
		return &risk.Model{Covariance: dense}
	}
	return model
}
