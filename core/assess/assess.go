// Package assess says what a saved model makes of a portfolio: its risk and where that comes from, its losses in
// the tail, and its loss under a shock.
package assess

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/saved"
	"hyfa.dev/hyfa/internal/near"
)

// Request is what to assess. Only Holdings is required.
type Request struct {
	Holdings, Benchmark *data.PositionFile
	Date                time.Time // take the holdings that are in force on it; zero takes the last

	Tails  Tails
	Shocks []Shock // they happen together

	Crowding []Crowding // the readings by which to tell the risk in crowded factors
}

// Assessment is the answer to a Request.
type Assessment struct {
	Model *saved.Model
	Tails Tails // with its defaults

	Portfolio         *Book
	Benchmark, Active *Book // nil without a benchmark

	Groups   []string  // for each of the model's assets; nil if none has one
	Scenario *Scenario // nil without shocks
	Crowded  []string  // those of the model's factors that are; nil without readings
	Warnings []string
}

// Unclassified is the group of the assets that have none.
const Unclassified = "(none)"

// Book is the risk of one set of weights. Volatilities and contributions to them are annual.
type Book struct {
	Holdings
	Volatility float64
	Beta       float64 // to the benchmark or, if there is none, to equal weights on the model's assets

	// Contributions. Those of the factors and Specific add up to Volatility, and so do those of the assets.
	ByFactor, ByAsset []float64
	Specific          float64 // NaN for a model with no factor form

	Exposures []float64 // by factor
	Marginals []float64 // by asset: the volatility's derivative by its weight

	Losses  []Loss  // for each level of confidence
	Shocked Shocked // if there is a Scenario
}

// Books returns the portfolio's and, with a benchmark, the benchmark's and the active one.
func (a *Assessment) Books() []*Book {
	if a.Benchmark == nil {
		return []*Book{a.Portfolio}
	}
	return []*Book{a.Portfolio, a.Benchmark, a.Active}
}

// Assess answers a request. What the model does not cover counts as riskless, and is listed in each book.
func Assess(m *saved.Model, r Request) (a *Assessment, err error) {
	a = &Assessment{Model: m, Groups: groupsOf(m, r)}
	if a.Tails, err = r.Tails.resolve(); err != nil {
		return nil, err
	}
	if err := a.hold(r); err != nil {
		return nil, err
	}
	if len(r.Crowding) > 0 {
		a.findCrowded(r.Crowding)
	}
	reference := equalWeights(m.Model)
	if a.Benchmark != nil {
		reference = weigh(m.Model, a.Benchmark.Weights)
	}
	if len(r.Shocks) > 0 {
		if a.Scenario, err = a.newScenario(r.Shocks); err != nil {
			return nil, err
		}
	}
	for _, b := range a.Books() {
		x := weigh(m.Model, b.Weights)
		b.decompose(m, x)
		b.Beta, b.Losses = x.covariance(reference)/reference.variance(), a.Tails.Losses(math.Sqrt(x.variance()))
		if a.Scenario != nil {
			b.Shocked = a.Scenario.strike(x)
		}
	}
	return a, nil
}

// hold opens the books.
func (a *Assessment) hold(r Request) (err error) {
	snapshot, found := inForce(r.Holdings, r.Date)
	if !found {
		return fmt.Errorf("%s starts on %s, after %s", r.Holdings.Reading.Path,
			data.FormatDate(snapshot.Date), data.FormatDate(r.Date))
	}
	if a.Portfolio, err = a.open(r.Holdings, snapshot); err != nil {
		return err
	}
	a.warnOfAge(a.Portfolio, "the model", a.Model.Date)
	a.warnOfThin()
	if r.Benchmark == nil {
		return nil
	}
	snapshot, _ = inForce(r.Benchmark, cmp.Or(r.Date, snapshot.Date))
	if a.Benchmark, err = a.open(r.Benchmark, snapshot); err != nil {
		return err
	}
	if a.Benchmark.Names() == 0 {
		return fmt.Errorf("the benchmark %s holds none of the model's assets", a.Benchmark.Path)
	}
	if a.Portfolio.Date.IsZero() {
		a.warnOfAge(a.Benchmark, "the model", a.Model.Date)
	} else {
		a.warnOfAge(a.Benchmark, "the portfolio", a.Portfolio.Date)
	}
	a.Active = &Book{Holdings: a.Portfolio.less(a.Benchmark.Holdings)}
	return nil
}

// open places one of a file's snapshots on the model's assets.
func (a *Assessment) open(file *data.PositionFile, snapshot data.Snapshot) (*Book, error) {
	one := data.PositionFile{Snapshots: []data.Snapshot{snapshot}, Reading: file.Reading}
	matched, err := one.Match(a.Model.Names, "the model")
	if err != nil {
		return nil, err
	}
	h := Holdings{
		Path: file.Reading.Path, Date: snapshot.Date,
		Weights: make([]float64, len(a.Model.Names)), Uncovered: matched[0].Uncovered,
	}
	for i, asset := range matched[0].Assets {
		h.Weights[asset] = matched[0].Values[i]
	}
	if snapshot.Date.Equal(file.Snapshots[len(file.Snapshots)-1].Date) {
		h.Value = file.Value
	}
	a.Warnings = slices.Concat(a.Warnings, file.Warnings, one.Warnings)
	if len(h.Uncovered.Assets) > 0 {
		a.warnf("the model does not cover %.4g%% of %s, whose risk is left out: %s",
			100*h.Uncovered.Gross(), h.Path, near.List(h.Uncovered.Assets))
	}
	return &Book{Holdings: h}, nil
}

func (a *Assessment) warnOfAge(b *Book, other string, date time.Time) {
	const year, week = 365.25 * 24, 7 * 24 // in hours
	if !b.Date.IsZero() && b.Date.Sub(date).Abs().Hours() > max(week, 1.5*year/a.Model.PeriodsPerYear) {
		a.warnf("the risk is that of the weights of %s in %s, as they are given, though %s is dated %s",
			data.FormatDate(b.Date), b.Path, other, data.FormatDate(date))
	}
}

func (a *Assessment) warnOfThin() {
	var held []string
	weight := 0.0
	for i, name := range a.Model.Names {
		if w := a.Portfolio.Weights[i]; w != 0 && slices.Contains(a.Model.Thin, name) {
			held, weight = append(held, name), weight+math.Abs(w)
		}
	}
	if held != nil {
		a.warnf("%.4g%% of %s has so short a history that its risk rests on that of its peers: %s",
			100*weight, a.Portfolio.Path, near.List(held))
	}
}

func (a *Assessment) warnf(format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}

// groupsOf takes the files' labels if they have any, and otherwise the model's industries.
func groupsOf(m *saved.Model, r Request) []string {
	first, second := r.Holdings.Groups, map[string]string(nil)
	if r.Benchmark != nil {
		second = r.Benchmark.Groups
	}
	if first == nil && second == nil {
		if first = m.Industries; len(first) == 0 {
			return nil
		}
	}
	groups := make([]string, len(m.Names))
	for i, name := range m.Names {
		groups[i] = cmp.Or(first[name], second[name], Unclassified)
	}
	return groups
}

// decompose splits the volatility by Euler's rule: each part is its weight times the derivative by that weight.
func (b *Book) decompose(m *saved.Model, x bet) {
	scale := 0.0
	if b.Volatility = math.Sqrt(m.PeriodsPerYear * x.variance()); b.Volatility > 0 {
		scale = m.PeriodsPerYear / b.Volatility
	}
	b.Exposures, b.Specific = x.exposures, scale*kernel.Dot(x.weights, x.withRest)
	if m.Covariance != nil {
		b.Specific = math.NaN()
	}
	for j, exposure := range x.exposures {
		b.ByFactor = append(b.ByFactor, scale*exposure*x.withFactors[j])
	}
	for i, weight := range b.Weights {
		covariance := x.withRest[i]
		if m.Exposures != nil {
			covariance += kernel.Dot(m.Exposures.RawRowView(i), x.withFactors)
		}
		b.Marginals, b.ByAsset = append(b.Marginals, scale*covariance), append(b.ByAsset, scale*covariance*weight)
	}
}
