package simulate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Daily volatilities, close to those of large stocks: a typical asset has about 32% a year.
const (
	marketVolatility   = 0.010
	industryVolatility = 0.006
	hiddenVolatility   = 0.003
	specificVolatility = 0.013
)

const (
	hiddenFactors  = 3
	mostIndustries = 1000
	betaSpread     = 0.25 // the standard deviation of the market betas around 1
	specificSpread = 0.25 // of log specific volatility, for each unit of the volatility style
	openingPrice   = 100
)

// volatilityStyle is the index of the style that also sets each asset's specific volatility.
const volatilityStyle = 3

var styles = []struct {
	name        string
	volatility  float64 // of the factor's daily return
	persistence float64 // the correlation of the exposures from one month to the next
}{
	{"size", 0.004, 0.99},
	{"value", 0.003, 0.96},
	{"momentum", 0.004, 0.88},
	volatilityStyle: {"volatility", 0.003, 0.94},
	// These drive nothing, so that a selector has something to reject.
	{"noise_1", 0, 0.9},
	{"noise_2", 0, 0.9},
}

// RealisticSpec sizes a realistic market. A zero field takes its default.
type RealisticSpec struct {
	Assets     int // the default is 100
	Periods    int // the default is 750
	Industries int // the default is 6
	Seed       uint64

	// These change only the files.
	Statements bool // write statements, and the fields that the library of characteristics reads
	Gaps       bool // leave out the prices before listings, after delistings and in halts
}

// Realistic draws a market that breaks a factor model's assumptions as real ones do. Returns come from a market
// factor with dispersed betas, industries, styles, three hidden factors and specific risk. Every shock has fat tails
// and clustered volatility.
//
// The styles are size, value, momentum and volatility, which drive returns, and noise_1 and noise_2, which do not.
// They are known on the weekday before the first return, where the prices start, and drift at each month's end.
func Realistic(spec RealisticSpec) (*Market, error) {
	spec.Assets = cmp.Or(spec.Assets, 100)
	spec.Periods = cmp.Or(spec.Periods, 750)
	spec.Industries = cmp.Or(spec.Industries, 6)
	if spec.Industries < 1 || spec.Industries > mostIndustries {
		return nil, fmt.Errorf("industries must be from 1 to %d, not %d", mostIndustries, spec.Industries)
	}
	budget := spec.Industries + len(styles) + hiddenFactors
	m, err := newMarket(spec.Assets, spec.Periods, budget)
	if err != nil {
		return nil, err
	}

	random := newRandom(spec.Seed)
	economy := newEconomy(random, spec)
	known := normals(random, spec.Assets, len(styles))
	m.Exposures = []Exposures{{Date: m.opening(), Values: known}}
	for t, date := range m.Dates {
		economy.draw(m.Returns.RawRowView(t), known)
		if endsMonth(date) {
			known = drift(random, known)
			m.Exposures = append(m.Exposures, Exposures{Date: date, Values: known})
		}
	}

	for _, style := range styles {
		m.Factors = append(m.Factors, style.name)
	}
	labels := numbered("sector_", spec.Industries)
	for _, industry := range economy.industry {
		m.Industries = append(m.Industries, labels[industry])
	}
	m.files = func() []File { return m.realisticFiles(spec, budget) }
	return m, nil
}

func (m *Market) realisticFiles(spec RealisticSpec, factors int) []File {
	complete, study := m.quotes(), "realistic.hcl.tmpl"
	traded := complete
	if spec.Gaps {
		traded = complete.withGaps(newStream(spec.Seed, gapStream))
	}
	files := []File{
		m.wideFile("prices.csv", traded.dates, priceDigits, traded.prices.At),
		csvFile("styles.csv", m.writeExposures),
		csvFile("sectors.csv", m.writeIndustries),
	}
	if spec.Gaps {
		files = append(files, m.wideFile("status.csv", traded.dates, priceDigits, traded.status))
	}
	if spec.Statements {
		files, study = append(files, m.companyFiles(spec.Seed, complete, traded)...), "statements.hcl.tmpl"
	}
	return append(files, m.studyFile(study, spec, factors))
}

// economy is the part of a realistic market that lasts from one period to the next.
type economy struct {
	random *rand.Rand

	beta     []float64
	industry []int
	loadings *mat.Dense // on the hidden factors

	market                               garch
	industries, styles, hidden, specific []garch
}

func newEconomy(random *rand.Rand, spec RealisticSpec) *economy {
	e := &economy{
		random:     random,
		loadings:   normals(random, spec.Assets, hiddenFactors),
		industries: make([]garch, spec.Industries),
		styles:     make([]garch, len(styles)),
		hidden:     make([]garch, hiddenFactors),
		specific:   make([]garch, spec.Assets),
	}
	for _, place := range random.Perm(spec.Assets) {
		e.industry = append(e.industry, place%spec.Industries)
		e.beta = append(e.beta, 1+betaSpread*random.NormFloat64())
	}
	return e
}

// draw writes the next period's returns into dst, given the styles known before it.
func (e *economy) draw(dst []float64, known *mat.Dense) {
	market := e.market.next(e.random)
	industries, hidden, specific := e.shocks(e.industries), e.shocks(e.hidden), e.shocks(e.specific)
	styleReturns := e.shocks(e.styles)
	for j, style := range styles {
		styleReturns[j] *= style.volatility
	}
	for i := range dst {
		exposures := known.RawRowView(i)
		dst[i] = marketVolatility*e.beta[i]*market +
			industryVolatility*industries[e.industry[i]] +
			floats.Dot(exposures, styleReturns) +
			hiddenVolatility*floats.Dot(e.loadings.RawRowView(i), hidden) +
			specificVolatility*math.Exp(specificSpread*exposures[volatilityStyle])*specific[i]
	}
}

func (e *economy) shocks(processes []garch) []float64 {
	shocks := make([]float64, len(processes))
	for i := range processes {
		shocks[i] = processes[i].next(e.random)
	}
	return shocks
}

// drift returns the styles a month later. Each follows an AR(1) process that stays standard normal.
func drift(random *rand.Rand, known *mat.Dense) *mat.Dense {
	var next mat.Dense
	next.Apply(func(_, j int, exposure float64) float64 {
		rho := styles[j].persistence
		return rho*exposure + math.Sqrt(1-rho*rho)*random.NormFloat64()
	}, known)
	return &next
}

func endsMonth(date time.Time) bool { return stepWeekday(date, 1).Month() != date.Month() }
