package score

import "math"

// Summary pools one family's portfolios over a backtest. Every figure is NaN if it had none.
type Summary struct {
	Count            int // of forecasts: portfolios times periods
	Periods          int // that had any
	Bias, BiasStderr float64
	Volatility       float64 // the root mean square return, annualised

	// The mean over periods, and its paired difference from another model's.
	QLIKE, QLIKEDifference, QLIKEDifferenceStderr float64

	Beyond95, Beyond99 float64 // the shares of losses above the value at risk
}

// Summarise condenses a family's tally in each period, beside another model's in the same periods.
func Summarise(tallies, other []Tally, periodsPerYear float64) Summary {
	var pooled Tally
	var squares, qlikes, differences []float64
	for t, tally := range tallies {
		if tally.Count > 0 {
			pooled.Add(tally)
			squares, qlikes = append(squares, tally.MeanZSquare()), append(qlikes, tally.QLIKE())
			differences = append(differences, tally.QLIKE()-other[t].QLIKE())
		}
	}
	n, difference := float64(pooled.Count), MeanOf(differences)
	return Summary{
		Count: pooled.Count, Periods: len(qlikes), Bias: pooled.Bias(),
		// Portfolios move together, so the error comes from the periods' means, by the delta method.
		BiasStderr: MeanOf(squares).Stderr / (2 * math.Sqrt(pooled.MeanZSquare())),
		Volatility: math.Sqrt(pooled.ReturnSquares / n * periodsPerYear),
		QLIKE:      MeanOf(qlikes).Value, QLIKEDifference: difference.Value, QLIKEDifferenceStderr: difference.Stderr,
		Beyond95: float64(pooled.Beyond95) / n, Beyond99: float64(pooled.Beyond99) / n,
	}
}
