package optimize_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/optimize"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// holding returns independent assets of equal risk, of which the first are halted.
func holding(halted int, weights ...float64) optimize.Situation {
	s := optimize.Situation{
		Risk: &risk.Model{Specific: slices.Repeat([]float64{1e-4}, len(weights))}, Names: rt.Names("a", len(weights)),
		Statuses: slices.Repeat([]portfolio.Status{portfolio.Eligible}, len(weights)), Held: weights, Drifted: true,
	}
	for i := range halted {
		s.Statuses[i] = portfolio.Halted
	}
	return s
}

func breaches(c *optimize.Choice) (names []string) {
	for _, u := range c.Usage {
		if u.Breach() > 0 {
			names = append(names, u.Name)
		}
	}
	return names
}

func TestLimitsGiveWayToHaltsByAsLittleAsWillDo(t *testing.T) {
	banks := optimize.Limit{Name: "banks", Exposures: []float64{1, 1, 0, 0}, Max: new(0.2)}
	mines := optimize.Limit{Name: "mines", Exposures: []float64{0, 0, 1, 0}, Max: new(0.3)}
	for name, c := range map[string]struct {
		mandate    optimize.Mandate
		limits     []optimize.Limit
		held, want []float64
		breaches   []string
	}{
		"an industry": {
			limits: []optimize.Limit{banks, mines}, breaches: []string{"banks"},
			held: []float64{0.25, 0.05, 0.3, 0.4}, want: []float64{0.25, 0, 0.3, 0.45},
		},
		"and then the turnover": {
			mandate: optimize.Mandate{MaxTurnover: new(0.01)}, limits: []optimize.Limit{banks, mines},
			held: []float64{0.25, 0.05, 0.3, 0.4}, want: []float64{0.25, 0, 0.3, 0.45},
			breaches: []string{"max_turnover", "banks"},
		},
		"caps leave cash": {
			mandate: optimize.Mandate{MaxWeight: new(0.26)}, breaches: []string{"invested"},
			held: []float64{0.1, 0.3, 0.3, 0.3}, want: []float64{0.1, 0.26, 0.26, 0.26},
		},
		"a short that has grown": {
			mandate: optimize.Mandate{MinWeight: -0.1, MaxGross: new(1.2)}, breaches: []string{"max_gross"},
			held: []float64{-0.2, 0.5, 0.4, 0.3}, want: []float64{-0.2, 0.4, 0.4, 0.4},
		},
	} {
		s := holding(1, c.held...)
		s.Limits = c.limits
		choice, err := c.mandate.Solve(t.Context(), kernel.New(1), s)
		rt.Check(t, err)
		rt.Near(t, name+": the error", floats.Distance(choice.Weights, c.want, 1), 0, 1e-7)
		rt.Equal(t, name+": the breaches", breaches(choice), c.breaches)

		s.Drifted = false
		_, err = c.mandate.Solve(t.Context(), kernel.New(1), s)
		rt.Fails(t, err, "conflict")
	}
}

func TestLimitsThatConflictWithoutTheHaltsDoNotGiveWay(t *testing.T) {
	s := holding(1, 0.25, 0.25, 0.25, 0.25)
	s.Limits = []optimize.Limit{{Name: "banks", Exposures: []float64{1, 1, 0, 0}, Max: new(0.2)}}
	_, err := optimize.Mandate{MaxWeight: new(0.3)}.Solve(t.Context(), kernel.New(1), s)
	rt.Fails(t, err, "banks")
}

// The benchmark meets every limit, so only halts and turnover can stand in the way.
func TestNoHaltsStopANeutralMandate(t *testing.T) {
	const assets, industries = 40, 8
	gaveWay := 0
	for seed := range uint64(60) {
		random, held := rand.New(rand.NewPCG(seed, 0)), make([]float64, assets)
		for i := range held {
			held[i] = math.Exp(random.NormFloat64())
		}
		floats.Scale(1/floats.Sum(held), held)
		s := holding(random.IntN(assets), held...)
		s.Benchmark, s.Cost = slices.Repeat([]float64{1.0 / assets}, assets), 0.001
		s.Expected = rt.Normals(seed, 1, assets).RawRowView(0)
		floats.Scale(1e-4, s.Expected)
		for k := range industries + 2 {
			l := optimize.Limit{Name: fmt.Sprint(k), Exposures: make([]float64, assets), Min: new(0.0), Max: new(0.0)}
			for i := range assets {
				if k >= industries {
					l.Exposures[i] = random.NormFloat64()
				} else if i%industries == k {
					l.Exposures[i] = 1
				}
			}
			s.Limits = append(s.Limits, l)
		}
		m := optimize.Mandate{MaxWeight: new(0.1), MaxGross: new(1.0), MaxTurnover: new(random.Float64() / 2)}
		choice, err := m.Solve(t.Context(), kernel.New(1), s)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, w := range choice.Weights {
			if halted := s.Statuses[i] == portfolio.Halted; halted && w != held[i] || !halted && (w < 0 || w > 0.1) {
				t.Errorf("seed %d: asset %d has %v", seed, i, w)
			}
		}
		if slices.Contains(breaches(choice), "0") {
			gaveWay++
		}
	}
	rt.Equal(t, "whether many had to give way", gaveWay > 10, true)
}
