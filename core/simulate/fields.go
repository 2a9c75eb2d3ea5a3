package simulate

import (
	"math"
	"math/rand/v2"
	"time"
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
	floating := func(t, i int) float64 {
		return companies[i].floating*companies[i].asOf(traded.dates[t]).values["total_shares"] + 0*traded.status(t, i)
	}
	return []File{
		csvFile("statements.csv", statementRows(m.Assets, companies)),
		csvFile("float_shares.csv", traded.wideRows(m.Assets, floating)),
		csvFile("volume.csv", func(yield func([]string) bool) {
			books := bookkeeper{newStream(seed, volumeStream), map[string]float64{}}
			traded.wideRows(m.Assets, func(t, i int) float64 {
				turnover := books.ratio(m.Assets[i], 0.005/companies[i].floating, 0.6)
				return turnover*floating(t, i) + 0*traded.prices.At(t, i)
			})(yield)
		}),
		csvFile("analysts.csv", m.analystRows(seed, companies, traded)),
		csvFile("listings.csv", func(yield func([]string) bool) {
			more := yield([]string{"asset", "listing_date"})
			for i := 0; more && i < len(m.Assets); i++ {
				more = yield([]string{m.Assets[i], companies[i].listed.Format(time.DateOnly)})
			}
		}),
	}
}

// analystRows has forecasts at each month's end, for three companies in four.
func (m *Market) analystRows(seed uint64, companies []*company, traded *quotes) func(func([]string) bool) {
	return func(yield func([]string) bool) {
		books := bookkeeper{newStream(seed, analystStream), map[string]float64{}}
		more := yield([]string{"date", "asset", "analysts", "forecast_eps", "forecast_profit", "forecast_growth"})
		for t, date := range traded.dates {
			for i := 0; more && i < len(m.Assets) && endsMonth(date); i++ {
				if i%4 == 3 || math.IsNaN(traded.status(t, i)) {
					continue
				}
				asset, latest := m.Assets[i], companies[i].asOf(date).values
				profit := latest["equity"] * books.ratio(asset+" profit", 0.15, 0.3)
				more = yield(row([]float64{
					math.Ceil(books.ratio(asset, 5, 0.7)), profit / latest["total_shares"], profit,
					books.ratio(asset+" growth", 0.1, 0.5),
				}, exposureDigits, date.Format(time.DateOnly), asset))
			}
		}
	}
}
