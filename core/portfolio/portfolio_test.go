package portfolio_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/screen"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var gap = math.NaN()

// marketOf has a row of simple returns for each period.
func marketOf(t *testing.T, rows ...[]float64) *portfolio.Market {
	t.Helper()
	returns := mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
	panel, err := data.NewPanel(rt.Dates(len(rows)), rt.Names("a", len(rows[0])), returns)
	rt.Check(t, err)
	panel.Kind = data.Simple
	return portfolio.NewMarket(panel, screen.Run(panel, len(rows)))
}

func weights(w ...float64) portfolio.Holdings {
	return portfolio.Hold([]int{0, 1, 2, 3}[:len(w)], w)
}

func wantWeights(t *testing.T, got portfolio.Holdings, want ...float64) {
	t.Helper()
	for asset, w := range want {
		rt.Near(t, "a weight", got.Of(asset), w, 1e-15)
	}
}

func total(returns []float64) float64 { return portfolio.Compound(returns)[len(returns)-1] - 1 }

func TestWeightsDrift(t *testing.T) {
	account := marketOf(t, []float64{1, 0}, []float64{-0.5, 0}).Open(weights(0.5, 0.5), 0)
	account.Hold(0)
	wantWeights(t, account.Held(), 2.0/3, 1.0/3)
	account.Hold(1)
	rt.Near(t, "the return, which constant weights would make 12.5%", total(account.Ledger().Net), 0, 1e-15)
}

func TestHaltedHoldingIsFrozen(t *testing.T) {
	market := marketOf(t, []float64{0.01, 0.01, 0.01}, []float64{gap, 0.01, 0.01}, []float64{0.2, 0.01, 0.01})
	account := market.Open(weights(0.4, 0.6, 0), 0)
	traded := account.Rebalance(2, weights(0, 0.5, 0.5))
	wantWeights(t, account.Held(), 0.4, 0.3, 0.3)
	rt.Near(t, "the value traded", traded, 0.6, 1e-15)
	rt.Near(t, "the return, with the whole move across the gap", account.Hold(2), 0.4*0.2+0.6*0.01, 1e-15)

	buyer := market.Open(portfolio.Holdings{}, 0)
	buyer.Rebalance(2, weights(0.5, 0.5))
	wantWeights(t, buyer.Held(), 0, 1, 0)
}

func TestMoveAcrossAGapInPricesIsEarnedInFull(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prices.csv")
	rt.Check(t, os.WriteFile(path, []byte("date,A,B\n2024-01-02,10,5\n2024-01-03,,5.1\n2024-01-04,12,5\n"), 0o600))
	prices := data.Returns{Path: path, Kind: data.Prices}
	panel, err := data.Load(t.Context(), data.Spec{Returns: prices})
	rt.Check(t, err)
	account := portfolio.NewMarket(panel, screen.Run(panel, 2)).Open(weights(1), 0)
	rt.Near(t, "the return in the gap", account.Hold(0), 0, 0)
	rt.Near(t, "the return after it", account.Hold(1), 0.2, 1e-15)
}

func TestDelistedHoldingIsCashed(t *testing.T) {
	rows := append([][]float64{{0.01, 0.01}}, slices.Repeat([][]float64{{gap, 0.01}}, screen.GoneRun+1)...)
	account := marketOf(t, rows...).Open(weights(0.5, 0.5), 0)
	rt.Near(t, "the value traded while it may return", account.Rebalance(screen.GoneRun-1, weights(0, 1)), 0, 0)
	rt.Near(t, "the value traded once it has left", account.Rebalance(len(rows), weights(0, 1)), 0.5, 0)
	wantWeights(t, account.Held(), 0, 1)
}

// The reference counts money and shares, and knows nothing of weights between rebalances.
func TestAccountEqualsABookOfShares(t *testing.T) {
	const periods, cost = 40, 0.002
	random, rows := rand.New(rand.NewPCG(1, 2)), make([][]float64, periods)
	for row := range rows {
		for range 3 {
			rows[row] = append(rows[row], 0.03*random.NormFloat64())
		}
	}
	account := marketOf(t, rows...).Open(portfolio.Holdings{}, cost)
	cash, positions := 1.0, make([]float64, 3)
	value := func() float64 { return cash + positions[0] + positions[1] + positions[2] }
	for row := 1; row < periods; row++ {
		if row%7 == 1 {
			target := []float64{random.Float64(), random.Float64(), -random.Float64() / 2}
			account.Rebalance(row, weights(target...))
			before, fee := value(), 0.0
			for i, w := range target {
				fee += cost * math.Abs(w*before-positions[i])
			}
			cash = before - fee
			for i, w := range target {
				positions[i] = w * (before - fee)
				cash -= positions[i]
			}
		}
		for i := range positions {
			positions[i] *= 1 + rows[row][i]
		}
		account.Hold(row)
		rt.Near(t, "the value", 1+total(account.Ledger().Net), value(), 1e-14)
	}
}

func TestPerformance(t *testing.T) {
	p := portfolio.Ledger{
		Dates: rt.Dates(4), Net: []float64{0.1, -0.2, -0.1, 0.3}, Gross: []float64{0.1, 0.1, 0.1, 0.1},
		Turnover: []float64{0, 0.5, 0, 0.1}, PeriodsPerYear: 2,
	}.Performance()
	rt.Near(t, "the return", p.Return, math.Sqrt(1.1*0.8*0.9*1.3)-1, 1e-15)
	rt.Near(t, "the gross return", p.GrossReturn, 0.21, 1e-15)
	rt.Near(t, "the volatility", p.Volatility, math.Sqrt(2*0.1475/3), 1e-15)
	rt.Near(t, "the Sharpe ratio", p.Sharpe, 0.05/math.Sqrt(2*0.1475/3), 1e-15)
	rt.Near(t, "the drawdown", p.MaxDrawdown, 0.28, 1e-15)
	rt.Near(t, "the turnover", p.Turnover, 0.3, 1e-15)
}

func TestFollowerDriftsFromEachSnapshot(t *testing.T) {
	market := marketOf(t, []float64{1, 0}, []float64{0.5, 0}, []float64{0, 1})
	f := market.Follow([]portfolio.Snapshot{{Row: 0, Holdings: weights(0.5, 0.5)}, {Row: 2, Holdings: weights(0.2, 0.8)}})
	wantWeights(t, f.At(1), 2.0/3, 1.0/3)
	wantWeights(t, f.At(3), 1.0/9, 8.0/9)
	wantWeights(t, market.FollowFixed(weights(0.5, 0.5)).At(3), 0.5, 0.5)
}

func TestAmongKeepsEachSidesTotal(t *testing.T) {
	kept, dropped := weights(0.6, 0.6, -0.1, -0.1).Among(func(asset int) bool { return asset%2 == 0 })
	wantWeights(t, kept, 1.2, 0, -0.2, 0)
	rt.Near(t, "the weight dropped", dropped, 0.7, 1e-15)
}
