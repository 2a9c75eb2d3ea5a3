package hfa_test

import (
	"testing"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/hfa"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestFactorCounts(t *testing.T) {
	market := rt.Draw(1, 100, 20, 2, 2)
	for _, c := range []struct {
		options risk.Options
		set     risk.Set
		want    []string
	}{
		{risk.Options{"factors": 3}, risk.NewSet(0, 1), []string{"f0", "f1", "stat_1"}},
		{risk.Options{"factors": 3}, risk.NewSet(1), []string{"f1", "stat_1", "stat_2"}},
		{risk.Options{"factors": 2}, risk.NewSet(0, 1), []string{"f0", "f1"}},
		{risk.Options{"statistical": 1}, risk.NewSet(1), []string{"f1", "stat_1"}},
		{risk.Options{"factors": 9}, risk.Set{Candidates: []int{0}, Statistical: new(1)}, []string{"f0", "stat_1"}},
		{nil, risk.Set{}, []string{"stat_1", "stat_2", "stat_3", "stat_4", "stat_5"}},
	} {
		e, err := risk.Configure(hfa.New(), c.options)
		rt.Check(t, err)
		p := market.Problem(t)
		p.Set = c.set
		fit, err := e.Fit(t.Context(), p)
		rt.Check(t, err)
		rt.Equal(t, "the factors", fit.Model.Factors, c.want)
	}
}

func TestPlan(t *testing.T) {
	plan := func(options risk.Options, selected bool) (risk.Plan, error) {
		e, err := risk.Configure(hfa.New(), options)
		rt.Check(t, err)
		return e.Plan(risk.Shape{Assets: 20, Periods: 100, Candidates: rt.Candidates(1, 5), Selected: selected})
	}
	for want, options := range map[string]risk.Options{
		"factors: 5 is the total, but the exposures alone bring 6": {"factors": 5},
		"factors: 20 factors are too many":                         {"factors": 20},
		"statistical: 20 factors are too many":                     {"statistical": 14},
		"not both":                                                 {"factors": 8, "statistical": 2},
	} {
		_, err := plan(options, false)
		rt.Fails(t, err, want)
	}
	for want, options := range map[int]risk.Options{5: {"factors": 5}, 16: {"statistical": 3}} {
		got, err := plan(options, true)
		rt.Check(t, err)
		rt.Equal(t, "the selector's budget", *got.Budget, want)
	}
}
