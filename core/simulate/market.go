// Package simulate draws markets whose structure is known, for examples, tests and benchmarks.
//
// The same specification always gives the same market.
package simulate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"
)

const (
	fewestPeriods = 40      // enough to fit, warm up and score
	mostPeriods   = 58_000  // more would reach back before 1800, which is not read as a date
	mostReturns   = 1 << 28 // 2 GiB
)

var lastDate = time.Date(2024, time.December, 31, 0, 0, 0, 0, time.UTC)

// Market is a simulated panel of returns, with what a modeller is allowed to know about it.
type Market struct {
	Dates   []time.Time // consecutive weekdays up to the end of 2024, one for each row of Returns
	Assets  []string
	Returns *mat.Dense // log returns, periods × assets

	Factors    []string    // the names of the exposures' columns
	Exposures  []Exposures // oldest first; static exposures are one entry with a zero date
	Industries []string    // each asset's label; nil if there are none

	files func() []File
}

// Exposures are the assets' exposures as known at the close of one date. They drive the returns after it.
type Exposures struct {
	Date   time.Time
	Values *mat.Dense // assets × factors
}

// Files returns the market's CSV files, and a study.hcl that compares models on them.
func (m *Market) Files() []File { return m.files() }

// newMarket returns a market of zero returns, with room to estimate the given number of factors.
func newMarket(assets, periods, factors int) (*Market, error) {
	switch {
	case assets/2 < factors:
		return nil, fmt.Errorf("%d assets are too few: the study fits %d factors, and needs two assets for each",
			assets, factors)
	case periods < fewestPeriods || periods > mostPeriods:
		return nil, fmt.Errorf("periods must be from %d to %d, not %d", fewestPeriods, mostPeriods, periods)
	case assets > mostReturns/periods:
		return nil, fmt.Errorf("%d assets over %d periods are more than %d returns", assets, periods, mostReturns)
	}
	dates := make([]time.Time, periods)
	for t, date := periods-1, lastDate; t >= 0; t, date = t-1, stepWeekday(date, -1) {
		dates[t] = date
	}
	return &Market{Dates: dates, Assets: numbered("A", assets), Returns: mat.NewDense(periods, assets, nil)}, nil
}

// opening returns the close from which the first return is measured.
func (m *Market) opening() time.Time { return stepWeekday(m.Dates[0], -1) }

// stepWeekday returns the next weekday in a direction, 1 or -1.
func stepWeekday(date time.Time, direction int) time.Time {
	for {
		date = date.AddDate(0, 0, direction)
		if day := date.Weekday(); day != time.Saturday && day != time.Sunday {
			return date
		}
	}
}

// numbered returns n names, padded so that they sort in order.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	width := len(strconv.Itoa(n))
	for i := range names {
		names[i] = fmt.Sprintf("%s%0*d", prefix, width, i+1)
	}
	return names
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// normals returns a matrix of independent standard normal numbers.
func normals(random *rand.Rand, rows, cols int) *mat.Dense {
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return mat.NewDense(rows, cols, values)
}
