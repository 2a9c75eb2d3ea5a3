package qp

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func solve(t *testing.T, p Problem) *Solution {
	t.Helper()
	solution, err := Solve(t.Context(), kernel.New(1), p)
	if err != nil {
		t.Fatal(err)
	}
	if by := violation(p, solution.Weights); by > 1e-10*max(1, sumAbs(solution.Weights)) {
		t.Fatalf("the weights break a limit by %g", by)
	}
	return solution
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if by := floats.Distance(got, want, inf); !(by <= tolerance) {
		t.Errorf("%s: off by %g", what, by)
	}
}

func TestOptimaMatchAnotherMethod(t *testing.T) {
	for seed, kind := range mandates {
		r := seeded(uint64(seed))
		factored := market(r, 24, 3, 2)
		p := mandate(r, factored, kind)
		for form, model := range map[string]*risk.Model{
			"factors": factored, "full": {Covariance: factored.Dense()}, "no factors": {Specific: factored.Specific},
		} {
			p.Risk = model
			got, want := solve(t, p), reference(p, 3e-4+maxAbs(p.Linear))
			near(t, kind+", "+form, got.Weights, want, 1e-8)
			near(t, kind+"'s objective", []float64{got.Objective / objective(p, want)}, []float64{1}, 1e-7)
		}
	}
}

func TestMinimumVarianceHasItsClosedForm(t *testing.T) {
	const n = 130
	model := market(seeded(1), n, 10, 5)
	var want mat.VecDense
	if err := want.SolveVec(model.Dense(), mat.NewVecDense(n, all(n, 1))); err != nil {
		t.Fatal(err)
	}
	want.ScaleVec(1/mat.Sum(&want), &want)
	for _, model := range []*risk.Model{model, {Covariance: model.Dense()}} {
		got := solve(t, Problem{Risk: model, Limits: []Limit{budget(n)}})
		near(t, "weights", got.Weights, want.RawVector().Data, 1e-11)
	}
}

func TestAwkwardProblemsAreSolved(t *testing.T) {
	for seed := range uint64(3000) {
		p, point := awkward(seeded(seed), 10, false)
		got, err := Solve(t.Context(), kernel.New(1), p)
		if errors.Is(err, ErrUnbounded) && (p.Risk.Specific == nil || slices.Min(p.Risk.Specific) == 0) {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if by := violation(p, got.Weights); by > 1e-9*max(1, sumAbs(got.Weights)) {
			t.Errorf("seed %d: a limit is broken by %g", seed, by)
		}
		// Every mixture with the known point is feasible, so none may be better.
		mixed := filled(len(point), func(i int) float64 { return 0.99*got.Weights[i] + 0.01*point[i] })
		best, scale := objective(p, got.Weights), mat.Trace(p.Risk.Dense())+sumAbs(p.Linear)
		if gain := best - objective(p, mixed); gain > 1e-9*(scale+math.Abs(best))+1e-18 {
			t.Errorf("seed %d: a feasible portfolio is better by %g", seed, gain)
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	times := func(x []float64, by float64) []float64 { return floats.ScaleTo(make([]float64, len(x)), by, x) }
	r := seeded(2)
	p := mandate(r, market(r, 80, 5, 3), "rebalance")
	want := solve(t, p).Weights
	for _, unit := range []struct{ variance, weight float64 }{{1e4, 1}, {1e-12, 1}, {1e4, 100}, {1, 1e9}, {1, 1e-6}} {
		model, d, slope := *p.Risk, p.Distances[0], unit.variance*unit.weight
		model.FactorCovariance, model.Specific = &mat.SymDense{}, times(model.Specific, unit.variance)
		model.FactorCovariance.ScaleSym(unit.variance, p.Risk.FactorCovariance)
		scaled := Problem{
			Risk: &model, Center: times(p.Center, unit.weight), Linear: times(p.Linear, slope),
			Lower: p.Lower, Upper: times(p.Upper, unit.weight),
			Distances: []Distance{{From: times(d.From, unit.weight), Cost: d.Cost * slope, Max: d.Max * unit.weight}},
		}
		for _, l := range p.Limits {
			by := pick(r, 1e-3, 1)
			scaled.Limits = append(scaled.Limits,
				Limit{l.Name, times(l.Coefficients, by), l.Lower * by * unit.weight, l.Upper * by * unit.weight})
		}
		near(t, "weights", times(solve(t, scaled).Weights, 1/unit.weight), want, 1e-10)
	}
}

func TestNoDustIsHeldOrTraded(t *testing.T) {
	for _, kind := range []string{"rebalance", "long-short"} {
		r := seeded(3)
		p := mandate(r, market(r, 200, 8, 3), kind)
		untraded := 0
		for i, w := range solve(t, p).Weights {
			held := p.Distances[0].From[i]
			for _, round := range []float64{0, held, p.Upper[i]} {
				if w != round && math.Abs(w-round) < 1e-9 {
					t.Errorf("%s: weight %d is %g from %g", kind, i, w-round, round)
				}
			}
			if w == held {
				untraded++
			}
		}
		if untraded < 20 {
			t.Errorf("%s: only %d holdings are left alone", kind, untraded)
		}
	}
}

func TestKnownAnswers(t *testing.T) {
	plain := &risk.Model{Specific: []float64{1e-4, 2e-4, 2e-4, 4e-4}}
	twins := &risk.Model{Covariance: mat.NewSymDense(4, []float64{1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0})}
	held, gains, pair := []float64{0.1, 0.2, 0.3, 0.4}, []float64{-1, -4, -2, -3}, []float64{1, 1, 0, 0}
	for name, c := range map[string]struct {
		Problem
		want    []float64
		binding []string
	}{
		"a cap on a very quiet asset": {
			Problem{Risk: &risk.Model{Specific: []float64{1e-18, 1e-4, 1e-4, 2e-4}}, Upper: all(4, 0.3)},
			[]float64{0.3, 0.28, 0.28, 0.14}, nil,
		},
		"caps that only just reach the budget": {Problem{Risk: plain, Upper: all(4, 0.25)}, all(4, 0.25), nil},
		"no turnover": {
			Problem{Risk: plain, Distances: []Distance{{Name: "turnover", From: held}}}, held, []string{"turnover"},
		},
		"some turnover": {
			Problem{Risk: plain, Distances: []Distance{{Name: "turnover", From: held, Max: 0.2}}},
			[]float64{0.2, 0.2, 0.3, 0.3}, []string{"turnover"},
		},
		"costs above any gain": {
			Problem{Risk: plain, Distances: []Distance{{From: held, Cost: 1e-3, Max: inf}}}, held, nil,
		},
		"hardly any aversion to risk": {
			Problem{Risk: &risk.Model{Specific: all(4, 1e-14)}, Linear: gains, Upper: all(4, 0.4)},
			[]float64{0, 0.4, 0.2, 0.4}, nil,
		},
		"limits that repeat each other": {
			Problem{Risk: plain, Limits: []Limit{
				{"a", pair, 0.3, 0.3}, {"b", []float64{0, 0, 2, 2}, 1.4, 1.4}, {"c", pair, -inf, 0.3}, {"d", pair, 0, 1},
			}},
			[]float64{0.2, 0.1, 1.4 / 3, 0.7 / 3}, []string{"a", "b", "c"},
		},
		"twins and cash": {
			Problem{Risk: twins, Linear: []float64{0, 1, 0, 0}, Upper: []float64{1, 1, 1, 0.5}},
			[]float64{0.25, 0, 0.25, 0.5}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.Lower, c.Limits = all(4, 0), append(c.Limits, budget(4))
			got := solve(t, c.Problem)
			near(t, "weights", got.Weights, c.want, 1e-12)
			others := slices.DeleteFunc(got.Binding, func(s string) bool { return s == "budget" })
			if !slices.Equal(others, c.binding) {
				t.Errorf("%q bind, not %q", others, c.binding)
			}
		})
	}
}

func TestALimitJustAboveWhatWasReachedIsFeasible(t *testing.T) {
	r := seeded(4)
	p := mandate(r, market(r, 60, 4, 2), "rebalance")
	p.Distances[0].Max, p.Distances[0].Cost = inf, 1e6 // the least turnover that the other limits allow
	least := apart(solve(t, p).Weights, p.Distances[0].From)
	if least == 0 {
		t.Fatal("the holdings obey the limits already")
	}
	for _, room := range []float64{1e-6, 1e-9, 1e-12, 0, -1e-15} {
		p.Distances[0].Max, p.Distances[0].Cost = least+room, 0
		if binding := solve(t, p).Binding; !slices.Contains(binding, "turnover") {
			t.Errorf("with room of %g, only %q bind", room, binding)
		}
	}
}

func TestRoundingIsNoConflict(t *testing.T) {
	limits := []Limit{{"neutral", all(3, 1), 0, 0}, {"market", all(3, 1), 2e-16, 0.1}}
	got := solve(t, Problem{Risk: &risk.Model{Specific: all(3, 1)}, Linear: []float64{-1, 0, 1}, Limits: limits})
	near(t, "weights", got.Weights, []float64{1, 0, -1}, 1e-12)
}

func TestThreadsChangeNoBit(t *testing.T) {
	r := seeded(5)
	p := mandate(r, market(r, 400, 20, 10), "long-short")
	tuning := kernel.DefaultTuning()
	tuning.ThreadWork = 1
	got, err := Solve(t.Context(), kernel.Config{ISA: kernel.Best(), Threads: 3, Tuning: tuning}.New(), p)
	if err != nil || !reflect.DeepEqual(got, solve(t, p)) {
		t.Errorf("three threads give another solution, or %v", err)
	}
}

func TestErrors(t *testing.T) {
	two, nan := &risk.Model{Specific: []float64{1, 1}}, math.NaN()
	full := func(values ...float64) *risk.Model { return &risk.Model{Covariance: mat.NewSymDense(2, values)} }
	for want, p := range map[string]Problem{
		"no assets":                          {},
		"has 1 values for 2 assets":          {Risk: two, Center: []float64{1}},
		"the linear term is NaN for asset 2": {Risk: two, Linear: []float64{0, nan}},
		"the cap is -Inf for asset 1":        {Risk: two, Upper: all(2, -inf), UpperName: "the cap"},
		"banks cannot run from NaN to 1":     {Risk: two, Limits: []Limit{{"banks", all(2, 1), nan, 1}}},
		"the cost of turnover":               {Risk: two, Distances: []Distance{{Name: "turnover", Cost: -1}}},
		"the limit on turnover":              {Risk: two, Distances: []Distance{{Name: "turnover", Max: -1}}},
		"variance of asset 2 is -1":          {Risk: &risk.Model{Specific: []float64{1, -1}}},
		"positive semidefinite":              {Risk: full(1, 2, 2, 1)},
		"not finite":                         {Risk: full(1, nan, nan, 1)},
		"gains without risk":                 {Risk: full(1, 1, 1, 1), Linear: []float64{0, 1}},
	} {
		if _, err := Solve(t.Context(), kernel.New(1), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, kernel.New(1), Problem{Risk: two}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled solve gives %v", err)
	}
}
