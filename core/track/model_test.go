package track_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/track"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// truth returns the model that stocks draws from.
func truth(assets int) *risk.Model {
	m := &risk.Model{Exposures: mat.NewDense(assets, 6, nil), FactorCovariance: mat.NewSymDense(6, nil)}
	m.Factors = rt.Names("f", 6)
	for f := range 6 {
		m.FactorCovariance.SetSym(f, f, 1e-4)
	}
	for i := range assets {
		m.Exposures.Set(i, 5, 0.7+float64(i%7)/10)
		m.Exposures.Set(i, i%5, 0.7)
		m.Specific = append(m.Specific, math.Pow(0.01+float64(i%11)/1000, 2))
	}
	return m
}

func trueError(weights, index []float64) float64 {
	gap := mat.NewVecDense(len(index), floats.SubTo(make([]float64, len(index)), weights, index))
	return math.Sqrt(mat.Inner(gap, truth(len(index)).Dense(), gap))
}

func TestTheIndexsPresentWeightsAreRecovered(t *testing.T) {
	p, want := capitalised(1, 200, 40, 10)
	got, err := track.Replicate(t.Context(), p)
	rt.Check(t, err)
	rt.Near(t, "the distance", floats.Distance(got, want, 1), 0, 1e-6)
	rt.Equal(t, "drifting", solve(t, track.Model, p).Details["drifting"], 1)

	p = mixed(1, 200, 40, want...)
	p.Names = 10
	rt.Equal(t, "drifting, for constant weights", solve(t, track.Model, p).Details["drifting"], 0)
}

func TestAnAssetWithNoPastDoesNotPassForTheIndex(t *testing.T) {
	p, _ := capitalised(2, 150, 60, 8)
	visible := kernel.NewMatrix(150, 30) // so that no replica is exact
	visible.Gather(p.Returns, combin.Combinations(30, 30)[0])
	for period := range 147 {
		visible.Set(period, 0, math.NaN())
	}
	p.Returns = visible
	replica, err := track.Replicate(t.Context(), p)
	rt.Check(t, err)
	rt.Near(t, "its share of the replica", replica[0], 0, 0.1)
	for _, method := range methods {
		rt.Equal(t, "its weight", solve(t, method, p).Weights[0], 0)
	}
}

// bruteForce tries every set of names, with each name free or at either bound, and returns the least wᵀ·q·w.
func bruteForce(q mat.Matrix, p track.Problem) float64 {
	assets, least := p.Returns.Cols, math.Inf(1)
	for k := 1; k <= p.Names; k++ {
		for _, names := range combin.Combinations(assets, k) {
			for states := range int(math.Pow(3, float64(k))) {
				system, right := mat.NewDense(k+1, k+1, nil), mat.NewVecDense(k+1, nil)
				right.SetVec(k, 1)
				for a, i := range names {
					system.Set(k, a, 1)
					if state := states / int(math.Pow(3, float64(a))) % 3; state > 0 {
						system.Set(a, a, 1)
						right.SetVec(a, []float64{0, p.MinWeight, p.MaxWeight}[state])
						continue
					}
					system.Set(a, k, 1)
					for b, j := range names {
						system.Set(a, b, q.At(i, j))
					}
				}
				w := mat.NewVecDense(assets, nil)
				feasible := right.SolveVec(system, right) == nil
				for a, i := range names {
					w.SetVec(i, right.AtVec(a))
					feasible = feasible && w.AtVec(i) > p.MinWeight-1e-12 && w.AtVec(i) < p.MaxWeight+1e-12
				}
				if feasible {
					least = min(least, mat.Inner(w, q, w))
				}
			}
		}
	}
	return least
}

func TestTheSearchMatchesBruteForce(t *testing.T) {
	for seed := range uint64(12) {
		p, _ := capitalised(seed, 30, 9, 2+int(seed%2))
		p.MinWeight, p.MaxWeight = []float64{0, 0.3}[seed/2%2], []float64{1, 0.55, 0.5}[seed%3]
		active := mat.NewDense(30, 9, nil)
		active.Apply(func(t, _ int, y float64) float64 { return 100 * (y - p.Index[t]) }, p.Returns.Dense())
		q := rt.Mul(active.T(), active)
		s, err := track.Search(t.Context(), p, kernel.FromGonum(q))
		rt.Check(t, err)
		w := mat.NewVecDense(9, s.Weights)
		rt.Near(t, "the variance over the least", mat.Inner(w, q, w)/bruteForce(q, p), 1, 1e-8)
	}
}

func TestRiskModelsLowerTheTrueError(t *testing.T) {
	var sample, own, given, forecast float64
	for seed := range uint64(6) {
		p, index := capitalised(seed, 100, 80, 15)
		plain, err := track.OnSample(t.Context(), p, true)
		rt.Check(t, err)
		s := solve(t, track.Model, p)
		p.Risk = truth(80)
		sample, own = sample+trueError(plain.Weights, index), own+trueError(s.Weights, index)
		given, forecast = given+trueError(solve(t, track.Model, p).Weights, index), forecast+s.Forecast
	}
	if !(given < own && own < 0.97*sample) {
		t.Errorf("errors: %.4f on the sample, %.4f with its own model, %.4f with the true one", sample, own, given)
	}
	rt.Near(t, "the error over its forecast", own/forecast, 1, 0.25)
}

func TestADenseRiskModelActsAsItsFactorForm(t *testing.T) {
	p, _ := capitalised(3, 80, 30, 6)
	p.Held, p.Frozen, p.Risk = make([]float64, 30), make([]bool, 30), truth(30)
	p.Held[7], p.Frozen[7] = 0.2, true
	want := solve(t, track.Model, p)
	p.Risk = &risk.Model{Covariance: p.Risk.Dense()}
	got := solve(t, track.Model, p)
	rt.Near(t, "the distance", floats.Distance(got.Weights, want.Weights, 1), 0, 1e-8)
	rt.Near(t, "the forecast", got.Forecast, want.Forecast, 1e-10)
}

func TestFreezingAnOptimalWeightChangesNothing(t *testing.T) {
	for _, model := range []*risk.Model{nil, truth(12)} {
		p, _ := capitalised(4, 80, 12, 4)
		p.Risk, p.Industries = model, []int{0, 1, 2, 3, 4, 0, 1, 2, 3, 4, -1, -1}
		want := solve(t, track.Model, p)
		p.Held, p.Frozen = want.Weights, make([]bool, 12)
		p.Frozen[held(want.Weights)[0]] = true
		got := solve(t, track.Model, p)
		rt.Near(t, "the distance", floats.Distance(got.Weights, want.Weights, 1), 0, 1e-8)
		rt.Near(t, "the forecast", got.Forecast, want.Forecast, 1e-10)
	}
}

func TestCostsBuyLessTurnover(t *testing.T) {
	p, _ := capitalised(5, 120, 40, 8)
	p.Held, p.Horizon = make([]float64, 40), 21
	floats.AddConst(0.125, p.Held[:8])
	turnover := func(cost float64, horizon int) float64 {
		p.Cost, p.Horizon = cost, horizon
		return floats.Distance(solve(t, track.Model, p).Weights, p.Held, 1)
	}
	free, yearly, monthly := turnover(0, 21), turnover(0.004, 252), turnover(0.004, 21)
	if !(free >= yearly && yearly > monthly && monthly > 0) {
		t.Errorf("turnover: %v without costs, %v once a year, %v once a month", free, yearly, monthly)
	}
	rt.Equal(t, "the turnover at a ruinous cost", turnover(0.5, 21), 0)
}

func TestABadPrintOfTheIndexIsLeftOut(t *testing.T) {
	p, want := capitalised(7, 200, 40, 10)
	before, after := p.Index[100], p.Index[101]
	p.Index[100], p.Index[101] = 1.1*(1+before)-1, (1+after)/1.1-1
	got, err := track.Replicate(t.Context(), p)
	rt.Check(t, err)
	rt.Near(t, "the distance", floats.Distance(got, want, 1), 0, 1e-6)
	rt.Equal(t, "the periods read", solve(t, track.Model, p).Details["periods"], 198)
}
