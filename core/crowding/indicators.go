package crowding

import (
	"cmp"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
)

// median returns that of a leg's values, by weight, since an asset that is tied across its boundary has less.
func median(leg portfolio.Holdings, values []float64) float64 {
	type member struct{ value, weight float64 }
	members, left := make([]member, 0, len(leg.Assets)), 0.0
	for i, asset := range leg.Assets {
		if !math.IsNaN(values[asset]) {
			members, left = append(members, member{values[asset], leg.Weights[i]}), left+leg.Weights[i]/2
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.value, b.value) })
	const rounding = 1e-12
	for i, m := range members {
		if left -= m.weight; left < -rounding || i == len(members)-1 {
			return m.value
		} else if left < rounding {
			return (m.value + members[i+1].value) / 2
		}
	}
	return math.NaN()
}

// measureComovement sets the indicators that look back on the returns of the present members.
func (s *Setup) measureComovement(r *Reading) {
	if r.row < s.Window {
		return
	}
	window := s.Tape.Known(s.Panel, r.row-s.Window, r.row, r.eligible)
	s.Panel.MakeSimple(window.Data)
	market := newBasket(window, slices.Repeat([]float64{1}, len(r.eligible)))
	long, short := newBasket(window, r.long.On(r.eligible)), newBasket(window, r.short.On(r.eligible))
	r.Values[PairwiseCorrelation] = long.cohesion(window) + short.cohesion(window)
	r.Values[VolatilityToMarket] = ratio(long.volatility(), market.volatility())
	r.Values[VolatilityToShort] = ratio(long.volatility(), short.volatility())
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

// basket is some columns of a window, and their mean return in each row, over those that have one.
type basket struct {
	columns          []int
	weights, returns []float64
}

func newBasket(window kernel.Matrix, weights []float64) (b basket) {
	for column, weight := range weights {
		if weight > 0 {
			b.columns, b.weights = append(b.columns, column), append(b.weights, weight)
		}
	}
	for t := range window.Rows {
		row, sum, total := window.Row(t), 0.0, 0.0
		for i, column := range b.columns {
			if r := row[column]; !math.IsNaN(r) {
				sum, total = sum+b.weights[i]*r, total+b.weights[i]
			}
		}
		b.returns = append(b.returns, sum/total)
	}
	return b
}

func (b basket) volatility() float64 {
	_, deviation, _ := moments(b.returns)
	return deviation
}

// cohesion returns the members' mean correlation with the basket. It leaves out those with under half the returns.
func (b basket) cohesion(window kernel.Matrix) float64 {
	own, common := make([]float64, window.Rows), make([]float64, window.Rows)
	var sum, total float64
	for i, column := range b.columns {
		for t := range own {
			own[t] = window.At(t, column)
		}
		copy(common, b.returns)
		if products := crossProducts(own, common); 2*len(products) >= window.Rows {
			for _, product := range products {
				sum += b.weights[i] * product / float64(len(products))
			}
			total += b.weights[i]
		}
	}
	return sum / total
}

func reversalYears(indicator int) int { return 3 + indicator - Reversal3Years }

func (s *Setup) measureReversals(r *Reading, returns []float64) {
	for _, i := range []int{Reversal3Years, Reversal4Years} {
		since := r.Date.AddDate(-reversalYears(i), 0, 0)
		if r.monthEnd {
			since = time.Date(r.Date.Year()-reversalYears(i), r.Date.Month()+1, 1, 0, 0, 0, -1, time.UTC)
		}
		r.Values[i] = compounded(returns[backtest.RowsThrough(s.Panel.Dates, since):r.row])
	}
}

// compounded is NaN if any of the returns is, or there are none.
func compounded(returns []float64) float64 {
	if len(returns) == 0 {
		return math.NaN()
	}
	return portfolio.Compound(returns)[len(returns)-1] - 1
}

// moments returns the mean, the standard deviation over n, and the number n of the values that are not NaN.
// The deviation of equal values is exactly 0.
func moments(values []float64) (mean, deviation float64, n int) {
	var origin, sum, squares float64
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if n++; n == 1 {
			origin = v
		}
		sum, squares = sum+(v-origin), squares+(v-origin)*(v-origin)
	}
	shift := sum / float64(n)
	return origin + shift, math.Sqrt(max(0, squares/float64(n)-shift*shift)), n
}

// crossProducts returns the products of two standardised series where both have a value. Their mean is Pearson's
// correlation. There are none unless both series vary. It overwrites both.
func crossProducts(x, y []float64) []float64 {
	n := 0
	for t := range x {
		if !math.IsNaN(x[t]) && !math.IsNaN(y[t]) {
			x[n], y[n], n = x[t], y[t], n+1
		}
	}
	meanX, deviationX, _ := moments(x[:n])
	meanY, deviationY, _ := moments(y[:n])
	if !(deviationX*deviationY > 0) {
		return nil
	}
	scale := 1 / (deviationX * deviationY)
	for t := range n {
		x[t] = (x[t] - meanX) * (y[t] - meanY) * scale
	}
	return x[:n]
}
