package qp

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// objective evaluates a problem's objective from its definition.
func objective(p Problem, w []float64) float64 {
	n := len(w)
	active := mat.NewVecDense(n, floats.SubTo(make([]float64, n), w, orAll(p.Center, n, 0)))
	sum := mat.Inner(active, p.Risk.Dense(), active)/2 + floats.Dot(orAll(p.Linear, n, 0), w)
	for _, d := range p.Distances {
		sum += d.Cost * floats.Distance(w, orAll(d.From, n, 0), 1)
	}
	return sum
}

// violation returns the most by which the weights break a limit, or +Inf if they break a bound at all.
func violation(p Problem, w []float64) float64 {
	worst := 0.0
	for i, v := range w {
		if p.Lower != nil && v < p.Lower[i] || p.Upper != nil && v > p.Upper[i] {
			return inf
		}
	}
	for _, l := range p.Limits {
		value := floats.Dot(l.Coefficients, w)
		worst = max(worst, l.Lower-value, value-l.Upper)
	}
	for _, d := range p.Distances {
		worst = max(worst, floats.Distance(w, orAll(d.From, len(w), 0), 1)-d.Max)
	}
	return worst
}

// reference solves a well-conditioned problem with bounds by the alternating direction method of multipliers, which
// shares nothing with Solve. Each rule has its own copy of the weights, and penalty is the price of disagreeing.
func reference(p Problem, penalty float64) []float64 {
	n := p.Risk.Size()
	rules := []func(z []float64){func(z []float64) {
		for i := range z {
			z[i] = min(max(z[i], p.Lower[i]), p.Upper[i])
		}
	}}
	for _, l := range p.Limits {
		rules = append(rules, func(z []float64) {
			a, value := l.Coefficients, floats.Dot(l.Coefficients, z)
			floats.AddScaled(z, (min(max(value, l.Lower), l.Upper)-value)/floats.Dot(a, a), a)
		})
	}
	for _, d := range p.Distances {
		rules = append(rules, func(z []float64) { shrink(z, orAll(d.From, n, 0), d.Cost/penalty, d.Max) })
	}
	system, fixed := mat.DenseCopyOf(p.Risk.Dense()), mat.NewVecDense(n, nil)
	fixed.MulVec(system, mat.NewVecDense(n, orAll(p.Center, n, 0)))
	fixed.SubVec(fixed, mat.NewVecDense(n, orAll(p.Linear, n, 0)))
	for i := range n {
		system.Set(i, i, system.At(i, i)+penalty*float64(len(rules)))
	}
	if err := system.Inverse(system); err != nil {
		panic(err)
	}
	w, z, wishes := mat.NewVecDense(n, nil), make([]float64, n), mat.NewDense(len(rules), n, nil)
	for moved, right := inf, mat.NewVecDense(n, nil); moved > 1e-11; {
		right.CopyVec(fixed)
		before := mat.VecDenseCopyOf(w).RawVector().Data
		moved = 0
		for j, project := range rules {
			u := wishes.RawRowView(j)
			floats.Add(u, before)
			copy(z, u)
			project(z)
			floats.Sub(u, z)
			moved = max(moved, floats.Distance(z, before, inf))
			floats.Sub(z, u)
			floats.AddScaled(right.RawVector().Data, penalty, z)
		}
		w.MulVec(system, right)
		moved = max(moved, floats.Distance(w.RawVector().Data, before, inf))
	}
	return w.RawVector().Data
}

// shrink moves each element of z towards from, by at least the given amount, and until ‖z−from‖₁ ≤ most.
func shrink(z, from []float64, by, most float64) {
	for range z {
		total, count := 0.0, 0.0
		for i, v := range z {
			if gap := math.Abs(v-from[i]) - by; gap > 0 {
				total, count = total+gap, count+1
			}
		}
		if total <= most+1e-15 {
			break
		}
		by += (total - most) / count
	}
	for i, v := range z {
		z[i] = from[i] + math.Copysign(max(math.Abs(v-from[i])-by, 0), v-from[i])
	}
}
