package crowding

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
)

// Horizons are the months over which the factor's later return and volatility are taken.
var Horizons = []int{1, 3, 6, 12}

// leastSpans is how many horizons must fit end to end into a sample for a correlation to have an error.
const leastSpans = 6

// Correlation is Pearson's, of a measure with what the factor did over the months after it. Each estimate's mean is
// the correlation. Its error allows for the overlap of the horizons, and Holm's p for all of a factor's correlations.
type Correlation struct {
	Measure, Months    int
	Return, Volatility factortest.Estimate
}

// correlate returns the correlations by measure, and then by horizon.
func (r *Result) correlate() []Correlation {
	all := make([]Correlation, Measures*len(Horizons))
	var family []*factortest.Estimate
	for h, months := range Horizons {
		returns, volatilities := nans(len(r.Months)), nans(len(r.Months))
		for k := 0; k+months < len(r.Months); k++ {
			later := r.returns[r.Months[k].row:r.Months[k+months].row]
			returns[k], volatilities[k] = compounded(later), math.Sqrt(kernel.Dot(later, later)/float64(len(later)))
		}
		for i := range Measures {
			c := &all[i*len(Horizons)+h]
			*c = Correlation{i, months, r.correlation(i, returns, months), r.correlation(i, volatilities, months)}
			for _, e := range []*factortest.Estimate{&c.Return, &c.Volatility} {
				if !math.IsNaN(e.P) {
					family = append(family, e)
				}
			}
		}
	}
	factortest.Adjust(family, len(family))
	return all
}

func (r *Result) correlation(measure int, later []float64, months int) factortest.Estimate {
	nan, products := math.NaN(), crossProducts(Series(r.Months, measure), slices.Clone(later))
	if len(products) < r.MinHistory {
		return factortest.Estimate{Mean: nan, Periods: len(products), Stderr: nan, P: nan, Holm: nan, FDR: nan}
	}
	e := factortest.Overlapping(products, months)
	if len(products) < leastSpans*months {
		e.Stderr, e.P = nan, nan
	}
	return e
}
