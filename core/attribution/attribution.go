// Package attribution splits the past return of dated holdings into what the factors and the picking of stocks earned.
//
// Each period is split by a model that was fitted before it, and the periods are linked so that the parts add up to
// the compounded return.
package attribution

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/internal/near"
)

// Factor is a line of the attribution.
type Factor struct {
	Name, Group string
	Pooled      bool // it stands for factors whose meaning changes from fit to fit, so it has no exposure
}

// Result is the return of some periods, and its parts.
type Result struct {
	Request
	Dates   []time.Time
	Factors []Factor // in the order in which they first appeared
	Assets  []string // the market's

	Portfolio *Book
	Active    *Book // the portfolio's return less the benchmark's; nil without a benchmark
	Warnings  []string
}

// Books returns the portfolio's and, with a benchmark, the active one.
func (r *Result) Books() []*Book {
	if r.Active == nil {
		return []*Book{r.Portfolio}
	}
	return []*Book{r.Portfolio, r.Active}
}

// Past is a panel, with its screening and as a market.
type Past struct {
	Panel  *data.Panel
	Tape   *screen.Tape
	Market *portfolio.Market
}

// Stretch is the rows First, …, End−1, and a factor model that was fitted on earlier ones.
type Stretch struct {
	First, End int
	Model      *risk.Model
	Assets     []int    // the market's, for each of the model's
	Factors    []Factor // for each of the model's; those that are equal share a line
}

// Attributor makes a Result from one stretch after another.
type Attributor struct {
	Past
	result              Result
	holdings, benchmark *portfolio.Follower

	value     float64       // of the portfolio
	badPrints map[int][]int // the assets, by row
	misprints []string      // those that were held
}

// New returns an Attributor of a request that has a [Request.Span].
func New(past Past, r Request) (a *Attributor, err error) {
	assets := past.Market.Assets
	a = &Attributor{Past: past, value: 1, badPrints: map[int][]int{}}
	a.result = Result{Request: r, Assets: assets, Portfolio: newBook(len(assets))}
	for _, bad := range past.Tape.BadPrints {
		a.badPrints[bad.Period] = append(a.badPrints[bad.Period], bad.Asset)
	}
	if a.holdings, err = a.follow(r.Holdings); err == nil && r.Benchmark != nil {
		a.result.Active = newBook(len(assets))
		a.benchmark, err = a.follow(*r.Benchmark)
	}
	return a, err
}

// Add takes the next stretch.
func (a *Attributor) Add(stretch Stretch) error {
	s := a.newSplitter(stretch)
	for row := stretch.First; row < stretch.End && a.value > 0; row++ {
		if err := s.moveTo(row); err != nil {
			return err
		}
		held := a.holdings.At(row)
		a.result.Portfolio.add(s, held, a.value, 0)
		a.noteMisprints(row, held)
		if a.benchmark != nil {
			var active portfolio.Holdings
			index := a.benchmark.At(row)
			for pair := range index.Beside(held) {
				active.Add(pair.Asset, pair.To-pair.From)
			}
			a.result.Active.add(s, active, a.value, a.Market.Return(row, index))
			a.noteMisprints(row, index)
		}
		a.result.Dates = append(a.result.Dates, a.Market.Dates[row])
		if a.value *= 1 + a.Market.Return(row, held); a.value <= 0 {
			a.warnf("the portfolio lost all its value on %s, where the attribution ends", data.FormatDate(a.Market.Dates[row]))
		}
	}
	return nil
}

func (a *Attributor) noteMisprints(row int, held portfolio.Holdings) {
	for _, asset := range a.badPrints[row] {
		if held.Of(asset) != 0 {
			a.misprints = append(a.misprints, a.Market.Assets[asset]+" on "+data.FormatDate(a.Market.Dates[row]))
		}
	}
}

// Result returns the stretches so far, of which there must be one. No more may follow.
func (a *Attributor) Result() *Result {
	for _, b := range a.result.Books() {
		floats.Scale(1/float64(len(b.Path)), b.Exposures)
		floats.Scale(1/float64(len(b.Path)), b.Weights)
		for j, factor := range a.result.Factors {
			if factor.Pooled {
				b.Exposures[j] = math.NaN()
			}
		}
	}
	if slices.Sort(a.misprints); a.misprints != nil {
		a.warnf("the attribution earns returns that look like bad prints: %s", near.List(slices.Compact(a.misprints)))
	}
	return &a.result
}

func (a *Attributor) warnf(format string, args ...any) {
	a.result.Warnings = append(a.result.Warnings, fmt.Sprintf(format, args...))
}
