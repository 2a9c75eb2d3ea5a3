package portfolio

import (
	"math"
	"time"

	"gonum.org/v1/gonum/stat"
)

// Ledger is what an account earned, period by period.
type Ledger struct {
	Dates      []time.Time
	Gross, Net []float64 // simple returns, before and after costs
	Turnover   []float64 // half the value traded just before the period; the first purchase counts only as a cost

	PeriodsPerYear float64
}

func (l *Ledger) add(date time.Time, gross, net, turnover float64) {
	l.Dates, l.Gross = append(l.Dates, date), append(l.Gross, gross)
	l.Net, l.Turnover = append(l.Net, net), append(l.Turnover, turnover)
}

// Performance condenses a Ledger. All but MaxDrawdown is annual, and all but GrossReturn is after costs.
// A figure that needs more periods than there are is NaN.
type Performance struct {
	Return, GrossReturn float64 // compounded
	Volatility          float64
	Sharpe              float64 // mean return over volatility, with no risk-free rate
	MaxDrawdown         float64 // the deepest fall from an earlier peak, as a positive fraction
	Turnover            float64 // one way
}

// Performance condenses the ledger.
func (l Ledger) Performance() Performance {
	nan := math.NaN()
	if len(l.Dates) == 0 {
		return Performance{nan, nan, nan, nan, nan, nan}
	}
	annual := func(values []float64) float64 {
		return math.Pow(values[len(values)-1], l.PeriodsPerYear/float64(len(values))) - 1
	}
	values := Compound(l.Net)
	mean, deviation := stat.MeanStdDev(l.Net, nil)
	p := Performance{
		Return: annual(values), GrossReturn: annual(Compound(l.Gross)),
		Volatility: deviation * math.Sqrt(l.PeriodsPerYear), Sharpe: mean / deviation * math.Sqrt(l.PeriodsPerYear),
		Turnover: stat.Mean(l.Turnover, nil) * l.PeriodsPerYear,
	}
	peak := 1.0
	for _, value := range values {
		peak = max(peak, value)
		p.MaxDrawdown = max(p.MaxDrawdown, 1-value/peak)
	}
	return p
}

// Compound returns the value of one unit after each of the returns. It never falls below zero.
func Compound(returns []float64) []float64 {
	values, value := make([]float64, len(returns)), 1.0
	for t, r := range returns {
		value *= max(1+r, 0)
		values[t] = value
	}
	return values
}
