package track_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/track"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var methods = []track.Method{track.Model, track.Cluster, track.Lasso}

// stocks returns daily returns with a market, five industries and specific volatilities of 1% to 2%.
func stocks(seed uint64, periods, assets int) kernel.Matrix {
	returns, factors := kernel.FromGonum(rt.Normals(seed, periods, assets)), rt.Normals(seed+1000, periods, 6)
	for t := range periods {
		for i, noise := range returns.Row(t) {
			beta, specific := 0.7+float64(i%7)/10, 1+float64(i%11)/10
			returns.Set(t, i, 0.01*(beta*factors.At(t, 5)+0.7*factors.At(t, i%5)+specific*noise))
		}
	}
	return returns
}

// mixed returns a market whose index is a constant mix of its first assets.
func mixed(seed uint64, periods, assets int, weights ...float64) track.Problem {
	p := track.Problem{Returns: stocks(seed, periods, assets), Index: make([]float64, periods)}
	for t := range periods {
		for i, w := range weights {
			p.Index[t] += w * p.Returns.At(t, i)
		}
	}
	return p
}

// capitalised returns a market whose index holds fixed numbers of shares, and the index's last weights.
func capitalised(seed uint64, periods, assets, names int) (track.Problem, []float64) {
	p := track.Problem{Returns: stocks(seed, periods, assets), Index: make([]float64, periods), Names: names}
	weights := rt.Normals(seed+2000, 1, assets).RawRowView(0)
	for i, z := range weights {
		weights[i] = math.Exp(z)
	}
	floats.Scale(1/floats.Sum(weights), weights)
	for t := range periods {
		for i, y := range p.Returns.Row(t) {
			p.Index[t] += weights[i] * y
		}
		for i, y := range p.Returns.Row(t) {
			weights[i] *= (1 + y) / (1 + p.Index[t])
		}
	}
	return p, weights
}

func held(weights []float64) (names []int) {
	for i, w := range weights {
		if w != 0 {
			names = append(names, i)
		}
	}
	return names
}

// solve returns a solution, having checked it against the problem's limits.
func solve(tb testing.TB, method track.Method, p track.Problem) *track.Solution {
	tb.Helper()
	s, err := track.Solve(tb.Context(), kernel.New(1), method, p)
	rt.Check(tb, err)
	rt.Near(tb, "the sum", floats.Sum(s.Weights), 1, 1e-9)
	if count := len(held(s.Weights)); count > p.Names {
		tb.Errorf("%s holds %d names, not at most %d", method, count, p.Names)
	}
	for i, w := range s.Weights {
		if p.Frozen != nil && p.Frozen[i] {
			rt.Equal(tb, "a frozen weight", w, p.Held[i])
		} else if w != 0 && !(w >= max(p.MinWeight, 1e-9) && (w <= p.MaxWeight || p.MaxWeight == 0)) {
			tb.Errorf("%s gives asset %d the weight %v, outside %v to %v", method, i, w, p.MinWeight, p.MaxWeight)
		}
	}
	return s
}

func TestAnExactMixIsFoundWithoutDust(t *testing.T) {
	for _, method := range []track.Method{track.Model, track.Lasso} {
		for _, c := range []struct{ periods, assets, names int }{{200, 5, 2}, {200, 5, 4}, {30, 5, 2}, {60, 150, 10}} {
			t.Run(fmt.Sprint(method, c), func(t *testing.T) {
				p := mixed(1, c.periods, c.assets, 0.5, 0.5)
				p.Names = c.names
				s := solve(t, method, p)
				rt.Equal(t, "the names", held(s.Weights), []int{0, 1})
				rt.Near(t, "A", s.Weights[0], 0.5, 1e-9)
				rt.Near(t, "B", s.Weights[1], 0.5, 1e-9)
			})
		}
	}
}

func TestImpossibleBoundsAreRefusedWithTheArithmetic(t *testing.T) {
	rt.Fails(t, track.Problem{Names: 2, MaxWeight: 0.4}.Check(), "2 names × 0.4 = 0.8", "at least 3")
	rt.Fails(t, track.Problem{Names: 7, MinWeight: 0.15}.Check(), "7 names × 0.15 = 1.05", "at most 6")
	rt.Check(t, track.Problem{Names: 10, MinWeight: 0.1, MaxWeight: 0.1}.Check())
}

func TestACapHoldsBesideAVeryQuietAsset(t *testing.T) {
	p := mixed(2, 120, 12)
	for period := range p.Index {
		row := p.Returns.Row(period)
		row[0] *= 1e-6
		p.Index[period] = 0.8*row[0] + 0.1*row[1] + 0.1*row[2]
	}
	p.Names, p.MaxWeight = 5, 0.3
	for _, method := range methods {
		if s := solve(t, method, p); method == track.Model {
			rt.Equal(t, "the quiet asset's weight", s.Weights[0], 0.3)
		}
	}
}

func TestEveryMethodKeepsItsLimitsOnRaggedMarkets(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		periods, assets := 3+random.IntN(80), 8+random.IntN(30)
		p, _ := capitalised(seed, periods, assets, 3+random.IntN(assets-5))
		p.MaxWeight = []float64{0, 1.5 / float64(p.Names)}[random.IntN(2)]
		p.MinWeight = []float64{0, 0.5 / float64(p.Names)}[random.IntN(2)]
		p.Held, p.Frozen, p.Cost = make([]float64, assets), make([]bool, assets), 0.01*float64(random.IntN(2))
		p.Held[0], p.Held[1], p.Held[5] = 0.1, 0.6, 0.3
		p.Frozen[0], p.Index[0] = seed%2 == 0, math.NaN()
		for period := range periods {
			row := p.Returns.Row(period)
			row[2], row[3], row[4] = math.NaN(), 0, row[5]
			if period < periods-1 {
				row[6], row[random.IntN(assets)] = math.NaN(), math.NaN()
			}
		}
		p.Names = min(p.Names, assets-2)
		for _, method := range methods {
			s := solve(t, method, p)
			rt.Equal(t, "the weights of assets that never moved", s.Weights[2:4], []float64{0, 0})
			rt.Equal(t, "whether there is a forecast", s.Forecast > 0, method == track.Model)
		}
	}
}

func TestBoundsGiveWayToFrozenHoldings(t *testing.T) {
	p := mixed(3, 50, 6, 0.5, 0.5)
	p.Names, p.MaxWeight = 2, 0.5
	p.Held, p.Frozen = []float64{0, 0, 0.25, 0.75, 0, 0}, []bool{2: true, 5: false}
	for _, method := range methods {
		s, err := track.Solve(t.Context(), kernel.New(1), method, p)
		rt.Check(t, err)
		rt.Equal(t, "the weights", slices.Sorted(slices.Values(s.Weights)), []float64{0, 0, 0, 0, 0.25, 0.75})
		rt.Equal(t, "the cap", s.Details["max_weight"], 0.75)
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	p, _ := capitalised(4, 100, 200, 12)
	for _, method := range methods {
		s, err := track.Solve(t.Context(), kernel.Config{ISA: kernel.Best(), Threads: 3, Tuning: eager()}.New(), method, p)
		rt.Check(t, err)
		rt.Equal(t, "the weights", s.Weights, solve(t, method, p).Weights)
	}
}

func eager() kernel.Tuning {
	tuning := kernel.DefaultTuning()
	tuning.ThreadWork = 1000
	return tuning
}

func TestBadInputIsRefused(t *testing.T) {
	for phrase, spoil := range map[string]func(*track.Problem){
		"the index has 19 periods":    func(p *track.Problem) { p.Index = p.Index[1:] },
		"period 3 is infinite":        func(p *track.Problem) { p.Returns.Set(2, 1, math.Inf(1)) },
		"a return in 0 of the 20":     func(p *track.Problem) { floats.AddConst(math.NaN(), p.Index) },
		"no asset can be bought":      func(p *track.Problem) { clear(p.Returns.Data) },
		"given for 1 assets":          func(p *track.Problem) { p.Held = []float64{1} },
		"only 4 assets can be bought": func(p *track.Problem) { p.Names, p.MaxWeight = 10, 0.2 },
	} {
		p := mixed(5, 20, 4, 1)
		p.Names = 2
		spoil(&p)
		_, err := track.Solve(t.Context(), kernel.New(1), "", p)
		rt.Fails(t, err, phrase)
	}
	p, _ := capitalised(5, 20, 4, 2)
	_, err := track.Solve(t.Context(), kernel.New(1), "ridge", p)
	rt.Fails(t, err, `no method "ridge"`)
}

func TestEveryMethodStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, _ := capitalised(6, 40, 10, 3)
	for _, method := range methods {
		_, err := track.Solve(ctx, kernel.New(1), method, p)
		rt.Equal(t, "whether it was cancelled", errors.Is(err, context.Canceled), true)
	}
}

func TestAnAssetThatIsTheIndexIsHeldAlone(t *testing.T) {
	for seed := range uint64(10) {
		p := mixed(seed, 40, 12, 1)
		if p.Names = 4; seed%2 == 0 {
			p.Risk = truth(12)
		}
		s := solve(t, track.Model, p)
		rt.Equal(t, "the names", held(s.Weights), []int{0})
		rt.Near(t, "the forecast", s.Forecast, 0, 1e-9)
	}
}
