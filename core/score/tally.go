// Package score holds a covariance forecast against the returns of single assets and of test portfolios,
// and says how sure a difference between two forecasts is.
package score

import (
	"math"

	"hyfa.dev/hyfa/core/factor"
)

// Family is a kind of test portfolio.
type Family int

// The families. docs/scores.md defines their weights.
const (
	Assets    Family = iota // each asset by itself
	Equal                   // equal weights
	Random                  // long only, with random weights
	Industry                // equal weights within each industry
	LongShort               // dollar-neutral bets on random signals
	Optimised               // the same bets, with the least variance that the model can find
	MinVar                  // fully invested, with the least variance that the model can find

	Families // how many there are
)

// String returns the family's name in results.
func (f Family) String() string {
	return [...]string{"assets", "equal", "random", "industry", "long_short", "optimised", "minvar"}[f]
}

// The normal distribution's lower quantiles, which make a value at risk of a forecast volatility.
const (
	quantile95 = -1.6448536269514722
	quantile99 = -2.3263478740408408
)

// Tally sums over portfolios, each with a return r, a forecast variance σ², and z = r/σ.
type Tally struct {
	Count              int
	Z, ZSquares        float64
	LogVariances       float64
	ReturnSquares      float64
	Beyond95, Beyond99 int // losses above the value at risk
}

// Tallies has a tally for each family.
type Tallies [Families]Tally

// tallyOf takes returns, and the volatilities that were forecast for them.
func tallyOf(returns, volatilities []float64) Tally {
	var sum, squares, returnSquares float64
	t := Tally{Count: len(returns), LogVariances: 2 * factor.SumOfLogs(volatilities)}
	for i, r := range returns {
		z := r / volatilities[i]
		sum, squares, returnSquares = sum+z, squares+z*z, returnSquares+r*r
		if z < quantile95 {
			t.Beyond95++
			if z < quantile99 {
				t.Beyond99++
			}
		}
	}
	t.Z, t.ZSquares, t.ReturnSquares = sum, squares, returnSquares
	return t
}

// Add pools another tally into t.
func (t *Tally) Add(other Tally) {
	t.Count += other.Count
	t.Z += other.Z
	t.ZSquares += other.ZSquares
	t.LogVariances += other.LogVariances
	t.ReturnSquares += other.ReturnSquares
	t.Beyond95 += other.Beyond95
	t.Beyond99 += other.Beyond99
}

// Bias returns the sample standard deviation of z: 1 if the forecasts are right, and more if they are too low.
func (t Tally) Bias() float64 {
	if t.Count < 2 {
		return math.NaN()
	}
	n := float64(t.Count)
	return math.Sqrt(max(0, t.ZSquares-t.Z*t.Z/n) / (n - 1))
}

// MeanZSquare returns the mean of z².
func (t Tally) MeanZSquare() float64 { return t.ZSquares / float64(t.Count) }

// QLIKE returns the mean of ln σ² + z². The true variances have the lowest expected value.
func (t Tally) QLIKE() float64 { return (t.LogVariances + t.ZSquares) / float64(t.Count) }
