package simulate

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"
)

// Each kind of data has its own stream of random numbers, so that asking for one changes no other.
const (
	gapStream = iota + 1
	statementStream
	volumeStream
	analystStream
)

func newStream(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

// companyFiles returns all that the library of characteristics reads, beside prices and industries.
func (m *Market) companyFiles(seed uint64, complete, traded *quotes) []File {
	random, companies := newStream(seed, statementStream), []*company{}
	for i := range m.Assets {
		companies = append(companies, m.newCompany(random, i, complete, traded))
	}
	floating := floatingShares(companies, traded)
	return []File{
		csvFile("statements.csv", func(s sheet) { m.writeStatements(s, companies) }),
		m.wideFile("float_shares.csv", traded.dates, priceDigits, floating.At),
		csvFile("volume.csv", func(s sheet) {
			random, turnovers := newStream(seed, volumeStream), make([]ratio, len(m.Assets))
			m.writeWide(s, traded.dates, priceDigits, func(t, i int) float64 {
				turnover := turnovers[i].next(random, 0.005/companies[i].floating, 0.6)
				return turnover*floating.At(t, i) + 0*traded.prices.At(t, i)
			})
		}),
		csvFile("analysts.csv", func(s sheet) { m.writeAnalysts(s, newStream(seed, analystStream), companies, traded) }),
		csvFile("listings.csv", func(s sheet) {
			s.labels("asset", "listing_date")
			for i, asset := range m.Assets {
				s.labels(asset, companies[i].listed.Format(time.DateOnly))
			}
		}),
	}
}

// floatingShares returns a table of dates × assets, with NaN where one is not listed.
func floatingShares(companies []*company, traded *quotes) *mat.Dense {
	shares := mat.NewDense(len(traded.dates), len(companies), nil)
	for i, c := range companies {
		next, floating := 0, 0.0
		for t, date := range traded.dates {
			for ; next < len(c.filings) && !c.filings[next].end.After(date); next++ {
				floating = c.floating * c.filings[next].values[totalShares]
			}
			shares.Set(t, i, floating+0*traded.status(t, i))
		}
	}
	return shares
}

// writeAnalysts writes forecasts at each month's end, for three companies in four.
func (m *Market) writeAnalysts(s sheet, random *rand.Rand, companies []*company, traded *quotes) {
	ratios := make([]struct{ profit, analysts, growth ratio }, len(m.Assets))
	s.labels("date", "asset", "analysts", "forecast_eps", "forecast_profit", "forecast_growth")
	for t, date := range traded.dates {
		if !endsMonth(date) {
			continue
		}
		for i, asset := range m.Assets {
			if i%4 == 3 || math.IsNaN(traded.status(t, i)) {
				continue
			}
			r, latest := &ratios[i], companies[i].asOf(date).values
			profit := latest[bookEquity] * r.profit.next(random, 0.15, 0.3)
			s.row([]float64{
				math.Ceil(r.analysts.next(random, 5, 0.7)), profit / latest[totalShares], profit,
				r.growth.next(random, 0.1, 0.5),
			}, exposureDigits, date.Format(time.DateOnly), asset)
		}
	}
}
