package attribution

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
)

// splitter splits the return of any holdings in one row of a stretch.
type splitter struct {
	Past
	Stretch
	places   []int // in the model, of each of the market's assets; −1 if it has none
	lines    []int // of each of the model's factors
	allLines int
	loadings kernel.Matrix // Bᵀ

	row           int
	factorReturns []float64
	explained     []float64 // by place: the factors' part of its return

	engine   *kernel.Engine
	observed []int            // the places that the row's factor returns rest on
	marginal *factor.Gaussian // of those
}

func (a *Attributor) newSplitter(stretch Stretch) *splitter {
	s := &splitter{
		Past: a.Past, Stretch: stretch, engine: kernel.New(1), places: slices.Repeat([]int{-1}, len(a.Market.Assets)),
	}
	for place, asset := range s.Assets {
		s.places[asset] = place
	}
	for _, f := range s.Factors {
		if !slices.Contains(a.result.Factors, f) {
			a.result.Factors = append(a.result.Factors, f)
		}
		s.lines = append(s.lines, slices.Index(a.result.Factors, f))
	}
	s.allLines, s.loadings = len(a.result.Factors), kernel.NewMatrix(len(s.Factors), len(s.Assets))
	if len(s.Factors) > 0 {
		s.loadings.Transpose(kernel.View(s.Model.Exposures))
	}
	return s
}

// moveTo finds a row's factor returns: X·Bᵀ·Ω⁻¹·y, which the model expects given the simple returns y of the
// assets that traded. Unlike a regression's, they are defined for dependent exposures, such as a market and industries.
func (s *splitter) moveTo(row int) (err error) {
	s.row, s.factorReturns, s.explained = row, make([]float64, len(s.Factors)), make([]float64, len(s.Assets))
	var observed []int
	var returns []float64
	statuses := s.Market.Statuses(row)
	for place, y := range s.Tape.Known(s.Panel, row, row+1, s.Assets).Row(0) {
		if !math.IsNaN(y) && statuses[s.Assets[place]] == portfolio.Eligible {
			observed, returns = append(observed, place), append(returns, y)
		}
	}
	if len(observed) == 0 || len(s.Factors) == 0 {
		return nil
	}
	if !slices.Equal(observed, s.observed) {
		if s.marginal, err = factor.NewGaussian(s.engine, s.Model.Among(observed)); err != nil {
			return err
		}
		s.observed = observed
	}
	s.Panel.MakeSimple(returns)
	k := len(s.Factors)
	pull := make([]float64, k)
	for i, solved := range s.marginal.Solve(returns) {
		floats.AddScaled(pull, solved, s.Model.Exposures.RawRowView(observed[i]))
	}
	mat.NewVecDense(k, s.factorReturns).MulVec(s.Model.FactorCovariance, mat.NewVecDense(k, pull))
	for j, f := range s.factorReturns {
		floats.AddScaled(s.explained, f, s.loadings.Row(j))
	}
	return nil
}

// Book is the parts of one return.
type Book struct {
	Path []Parts // up to each of the dates

	Exposures []float64 // by factor: the mean over the periods
	Weights   []float64 // by asset: likewise
	ByAsset   []float64 // these add up to the return
	Picks     []float64 // by asset: these add up to its specific part
}

// Parts are a compounded return, which Factors, Specific and Uncovered add up to.
type Parts struct {
	Return              float64
	Factors             []float64 // without those that appear later
	Specific, Uncovered float64
}

func newBook(assets int) *Book {
	return &Book{Weights: make([]float64, assets), ByAsset: make([]float64, assets), Picks: make([]float64, assets)}
}

// Last returns the parts of the whole span.
func (b *Book) Last() Parts { return b.Path[len(b.Path)-1] }

// add links a period by Frongello's rule: what came before grows with the benchmark, and the period's own parts count
// by the portfolio's value at its start. So no part depends on a later period.
func (b *Book) add(s *splitter, held portfolio.Holdings, value, benchmarkReturn float64) {
	growth, parts := 1+benchmarkReturn, Parts{Factors: make([]float64, s.allLines)}
	if len(b.Path) > 0 {
		last := b.Last()
		floats.ScaleTo(parts.Factors[:len(last.Factors)], growth, last.Factors)
		parts.Return, parts.Specific, parts.Uncovered = growth*last.Return, growth*last.Specific, growth*last.Uncovered
	}
	floats.Scale(growth, b.ByAsset)
	floats.Scale(growth, b.Picks)

	exposures, returns, statuses := make([]float64, len(s.lines)), s.Market.Returns.Row(s.row), s.Market.Statuses(s.row)
	for i, asset := range held.Assets {
		weight, r, place := held.Weights[i], returns[asset], s.places[asset]
		if math.IsNaN(r) {
			if r = 0; statuses[asset] == portfolio.Unlisted {
				continue // it counts as cash
			}
		}
		earned := value * weight * r
		parts.Return += earned
		b.ByAsset[asset], b.Weights[asset] = b.ByAsset[asset]+earned, b.Weights[asset]+weight
		if place < 0 {
			parts.Uncovered += earned
			continue
		}
		if earned -= value * weight * s.explained[place]; len(exposures) > 0 {
			floats.AddScaled(exposures, weight, s.Model.Exposures.RawRowView(place))
		}
		parts.Specific, b.Picks[asset] = parts.Specific+earned, b.Picks[asset]+earned
	}
	b.Exposures = append(b.Exposures, make([]float64, s.allLines-len(b.Exposures))...)
	for j, line := range s.lines {
		parts.Factors[line] += value * exposures[j] * s.factorReturns[j]
		b.Exposures[line] += exposures[j]
	}
	b.Path = append(b.Path, parts)
}
